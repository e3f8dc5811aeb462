// Ranks each agent in its bucket by its previous index, which makes the sort stable, and moves
// the first columns there.

#import common/launch
#import common/state

var<uniform> roster: Roster;
var<storage> starts: array<u32>;
var<storage> members: array<u32>;
var<storage, read_write> tickets: array<vec2u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let agent = item_index(group, lane);
    if agent >= roster.live {
        return;
    }
    let bucket = tickets[agent].x;
    let end = starts[bucket + 1u];
    var slot = starts[bucket];
    // At most 4,096 rounds, or the root of the population: see grid_refine.wgsl.
    for (var member = slot; member < end; member++) {
        slot += u32(members[member] < agent);
    }
    tickets[agent].y = slot;
    copy_columns(agent, slot);
    clear_claim(agent);
}
