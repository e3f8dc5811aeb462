// Makes the moves the new state. They wait until here because all agents move at once.

#import common/launch
#import common/state

var<uniform> roster: Roster;
var<storage> moved: array<Point>;
var<storage> sorted_identities: array<Identity>;
var<storage, read_write> points: array<Point>;
var<storage, read_write> identities: array<Identity>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let agent = item_index(group, lane);
    if agent < roster.live {
        points[agent] = moved[agent];
        identities[agent] = sorted_identities[agent];
    }
}
