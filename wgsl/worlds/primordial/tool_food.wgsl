// Scatters pellets under the brush. One that had no room is taken from elsewhere in the world.

#import common/dispatch
#import common/random
#import common/space
#import worlds/primordial/rules

var<uniform> counts: Counts;
var<uniform> brush: Brush;
var<storage, read_write> pellets: array<Pellet>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let newcomer = item_index(group, lane);
    if newcomer >= min(SCATTERED, counts.live) {
        return;
    }
    seed_random(vec2u(newcomer, ~brush.seed), PURPOSE_PELLET);
    var slot = counts.previous + newcomer;
    if slot >= counts.live {
        slot = shuffled((slot - counts.live + brush.seed * SCATTERED) % counts.previous, counts.previous);
    }
    pellets[slot] = Pellet(onto_torus(brush.position + brush.radius * random_in_disc()));
}
