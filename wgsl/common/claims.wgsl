// A contested thing goes to the claimant with the highest key, by `atomicMax`. Keys are unique
// and reshuffled each step, so exactly one wins and no part of the map is favoured.

#import common/random

const UNCLAIMED = 0u;

// An agent claimed nothing.
const NO_TARGET = 0xffffffffu;

// A keyed bijection on the 31 low bits of a sorted index. The top bit is always set.
fn claim_key(agent: u32) -> u32 {
    const LOW = 0x7fffffffu;
    var bits = ((agent ^ clock.key.x) * 0x7feb352du) & LOW;
    bits = (((bits ^ (bits >> 15u)) + clock.key.y) * 0x846ca68bu) & LOW;
    return (bits ^ (bits >> 16u)) | ~LOW;
}

// The inverse of `claim_key`.
fn claimant_of(key: u32) -> u32 {
    const LOW = 0x7fffffffu;
    var bits = key & LOW;
    bits = ((bits ^ (bits >> 16u)) * 0x43021123u - clock.key.y) & LOW;
    return (((bits ^ (bits >> 15u) ^ (bits >> 30u)) * 0x1d69e2a5u) ^ clock.key.x) & LOW;
}
