#import common/launch
#import common/random
#import common/space
#import worlds/primordial/rules

var<uniform> roster: Roster;
var<storage, read_write> oases: array<Oasis>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let oasis = item_index(group, lane);
    if oasis < roster.live {
        seed_random(vec2u(oasis, 0u), PURPOSE_OASIS);
        let position = onto_torus(random_in_square() * grid.size.xy);
        oases[oasis] = Oasis(position, random_between(params.oases.min_radius, params.oases.max_radius), 0u);
    }
}
