// For the kernels that run a world file's rules, and report what those do wrong.

#import common/fate
#import common/totals
#import world_file/base

// As `MISDEEDS` in `worlds/file/state.rs`. The fields follow.
const ENDLESS_LOOP = 1u;
const TOO_MANY_CHILDREN = 2u;
const UNKNOWN_CAUSE = 3u;
const FAR_OUTSIDE = 4u;
const BAD_AMOUNT = 5u;

var<private> misdeed: u32;
var<private> own_fate: u32;

// A slot stands for the id in the random numbers, which spares a read from the pool.
fn begin_rule(slot: u32, rule: u32) {
    begin(slot, RULE_ROUNDS);
    seed_random(vec2u(slot, 0u), rule + 1u);
    misdeed = 0u;
    // Once a fault is known, a million endless loops need not each run to their budget.
    if HAS_LOOPS && atomicLoad(&totals[FAULT_WORD]) != 0u {
        rounds_left = 0;
    }
}

// 0, or what the code since `begin` did wrong.
fn own_fault() -> u32 {
    return select(misdeed, ENDLESS_LOOP, HAS_LOOPS && rounds_left < 0);
}

fn report(rule: u32, reason: u32, culprit: vec2u) {
    report_fault(rule * REASONS + reason, culprit, clock.step);
}

// The first cause stands.
fn set_cause(cause: u32) {
    let is_known = cause >= 1u && cause <= CAUSES;
    misdeed = select(UNKNOWN_CAUSE, misdeed, is_known);
    own_fate |= select(0u, cause, is_known && cause_in(own_fate) == ALIVE);
}

fn set_children(children: u32) {
    misdeed = select(misdeed, TOO_MANY_CHILDREN, children > 7u);
    own_fate = fate_of(cause_in(own_fate), select(children, 0u, children > 7u));
}
