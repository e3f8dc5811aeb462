// Lists the members of each bucket, in any order.

#import common/launch
#import common/state

var<uniform> roster: Roster;
var<storage> starts: array<u32>;
var<storage> tickets: array<vec2u>;
var<storage, read_write> members: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let agent = item_index(group, lane);
    if agent < roster.live {
        let ticket = tickets[agent];
        members[starts[ticket.x] + ticket.y] = agent;
    }
}
