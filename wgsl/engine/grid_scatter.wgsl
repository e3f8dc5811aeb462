// Lists the members of each bucket, in any order.

#import engine/each_live

var<storage> starts: array<u32>;
var<storage> tickets: array<vec2u>;
var<storage, read_write> members: array<u32>;

fn update(agent: u32) {
    let ticket = tickets[agent];
    members[starts[ticket.x] + ticket.y] = agent;
}
