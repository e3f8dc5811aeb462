// Drops a founder of one species under the brush.

#import worlds/island/newcomer

var<uniform> brush: Brush;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let newcomer = item_index(group, lane);
    let slot = roster.previous + newcomer;
    if slot >= roster.live {
        return;
    }
    let id = add_wide(roster.first_new_id, newcomer);
    seed_random(id, PURPOSE_FOUNDER);
    let place = clamp(brush.position + brush.radius * random_in_disc(), world.corner, -world.corner);
    arrive(slot, id, brush.species % 3u, place);
}
