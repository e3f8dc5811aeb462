// Adds normal noise to the children's arrays that have `@mutate`. A workgroup takes one litter, so
// that its threads touch words that lie together. `emit/mutation.rs` has the rest.

#import common/rounding
#import engine/litters
#import world_file/packing

struct Mutable {
    first_word: u32,
    numbers: u32,
    // 0 unless it is packed. The ends are then in steps.
    step: f32,
    low: f32,
    high: f32,
    deviation: f32,
}

var<storage> deviations: array<f32, ARRAYS>;

const THREADS = 64u;
// Beyond those of the hooks.
const MUTATION_PURPOSE = 3000u;

fn mutate(slot: u32, mutable_array: Mutable, index: u32) {
    let entry = handles[slot].entry;
    let word = mutable_array.first_word + index;
    seed_random(vec2u(slot, word), MUTATION_PURPOSE);
    seed_rounding(random_state.y, MUTATION_PURPOSE);
    let noise = mutable_array.deviation * random_normal_pair();
    var bits = word_at(entry, word);
    if mutable_array.step == 0.0 {
        bits = bitcast<u32>(clamp(bitcast<f32>(bits) + noise.x, mutable_array.low, mutable_array.high));
    } else {
        let moved = vec2f(unpacked(bits, 0u), unpacked(bits, 1u)) + noise / mutable_array.step;
        let steps = clamp(moved, vec2f(mutable_array.low), vec2f(mutable_array.high));
        bits = packed_into(bits, 0u, rounded_at_random(steps.x));
        bits = select(bits, packed_into(bits, 1u, rounded_at_random(steps.y)), 2u * index + 1u < mutable_array.numbers);
    }
    set_word(entry, word, bits);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if is_halted() || group_index(group) >= compaction.litters {
        return;
    }
    let litter = litters[group_index(group)];
    var arrays = mutable_arrays();
    for (var child = 0u; child < children_in(litter.fate); child++) {
        let place = place_of(litter, child);
        for (var which = 0u; which < select(0u, ARRAYS, place.is_born); which++) {
            let own = arrays[which];
            for (var index = lane; index < divide_up(own.numbers, 1u + u32(own.step != 0.0)); index += THREADS) {
                mutate(place.slot, own, index);
            }
        }
    }
}
