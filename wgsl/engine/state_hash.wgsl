// Adds the fields of one column to the state hash: a sum of every value mixed with its field and
// its agent's slot. So it does not matter which pool entry the agent has.

#import common/clock
#import common/field
#import common/hash
#import common/tile

// A word of a field, or half of one.
struct HashedPart {
    word: u32,
    shift: u32,
    mask: u32,
    salt: u32,
}

var<uniform> counts: Counts;
var<uniform> column: Field;
var<storage> parts: array<HashedPart>;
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
    if HASHES_COUNTS && first + lane == 0u {
        sum = threefry(threefry(clock.step, counts.next_id), vec2u(counts.live, counts.owed));
    }
    for (var agent = first + lane; agent < min(first + TILE_ITEMS, counts.live); agent += TILE_THREADS) {
        let element = first_word(column, agent);
        let place = mix_bits(agent);
        for (var index = 0u; index < arrayLength(&parts); index++) {
            let part = parts[index];
            let low = mix_bits(((hashed_word(element, part.word) >> part.shift) & part.mask) ^ mix_bits(place ^ part.salt));
            sum += vec2u(low, mix_bits(low + place) ^ mix_bits(low ^ part.salt));
        }
    }
    atomicAdd(&tile_hash[0], sum.x);
    atomicAdd(&tile_hash[1], sum.y);
    workgroupBarrier();
    if lane < 2u {
        atomicAdd(&state_hash[lane], atomicLoad(&tile_hash[lane]));
    }
}
