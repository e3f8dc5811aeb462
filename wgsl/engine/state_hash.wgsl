// Adds one column to the state hash: a sum of every word mixed with its place.

#import common/hash
#import common/state
#import common/tile

var<uniform> clock: Clock;
var<uniform> roster: Roster;
var<uniform> column: HashedColumn;
var<storage> words: array<u32>;
var<storage, read_write> state_hash: array<atomic<u32>, 2>;

var<workgroup> tile_hash: array<atomic<u32>, 2>;

@compute @workgroup_size(TILE_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = group_index(group) * TILE_ITEMS;
    if lane < 2u {
        atomicStore(&tile_hash[lane], 0u);
    }
    workgroupBarrier();
    var sum = vec2u();
    if first + lane == 0u {
        sum = threefry(threefry(clock.step, roster.next_id), vec2u(roster.live + column.salt, roster.owed));
    }
    for (var agent = first + lane; agent < min(first + TILE_ITEMS, roster.live); agent += TILE_THREADS) {
        for (var word = agent * column.stride; word < (agent + 1u) * column.stride; word++) {
            let place = mix_bits(word ^ column.salt);
            let low = mix_bits(words[word] ^ place);
            sum += vec2u(low, mix_bits(low + word));
        }
    }
    atomicAdd(&tile_hash[0], sum.x);
    atomicAdd(&tile_hash[1], sum.y);
    workgroupBarrier();
    if lane < 2u {
        atomicAdd(&state_hash[lane], atomicLoad(&tile_hash[lane]));
    }
}
