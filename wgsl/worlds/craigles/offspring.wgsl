// Turns the copies that compaction left in the children's slots into children.

#import common/launch
#import worlds/craigles/rules

var<uniform> roster: Roster;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> identities: array<Identity>;
var<storage, read_write> lives: array<Life>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let child = item_index(group, lane);
    if child >= roster.born {
        return;
    }
    let slot = roster.survivors + child;
    let id = add_wide(roster.first_new_id, child);
    seed_random(id, PURPOSE_CHILD);
    let parent = motions[slot];
    let heading = random_in_cone(direction_3d(parent.velocity), params.mitosis.turn);
    let hue = parent.hue + params.mitosis.hue_shift * random_signed();
    motions[slot] = Motion(heading * length(parent.velocity), 360.0 * fract(hue / 360.0));
    bodies[slot].size *= params.mitosis.size_kept;
    identities[slot] = Identity(id, identities[slot].id);
    lives[slot] = Life(lives[slot].founder, lives[slot].generation + 1u, 0.0);
}
