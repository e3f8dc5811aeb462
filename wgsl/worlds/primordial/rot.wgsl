// Removes pellets at random, so that each lasts `land.food_life` on average.

#import common/clock
#import common/space
#import engine/still_removal
#import worlds/primordial/rules

var<storage> starts: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if is_halted() {
        return;
    }
    let pick = item_index(group, lane);
    let count = starts[cell_count()];
    seed_random(vec2u(pick, 0u), PURPOSE_ROT);
    // Whoever has claimed the same pellet still gets it.
    if random_chance(f32(count) * STEP_SECONDS / params.land.food_life - f32(pick)) {
        remove_item(random_below(count));
    }
}
