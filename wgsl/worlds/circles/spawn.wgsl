// Scatters the agents uniformly through the cube.

#import common/directions
#import common/launch
#import common/space

var<uniform> roster: Roster;
var<storage, read_write> points: array<Point>;
var<storage, read_write> identities: array<Identity>;

const PURPOSE_FOUNDER = 1u;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let agent = item_index(group, lane);
    if agent < roster.live {
        let id = vec2u(agent, 0u);
        seed_random(id, PURPOSE_FOUNDER);
        points[agent] = Point(grid.origin + random_in_cube() * grid.size, 0u);
        identities[agent] = Identity(id);
    }
}
