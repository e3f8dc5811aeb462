// Decides each agent's cell, once, and counts it there.

#import common/launch
#import common/ledger
#import common/space
#import common/state

var<uniform> roster: Roster;
var<storage> positions: array<Positioned>;
var<storage, read_write> counts: array<atomic<u32>>;
// A bucket, and a rank in it that differs from run to run.
var<storage, read_write> tickets: array<vec2u>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let agent = item_index(group, lane);
    if agent == 0u {
        add_to_total(TOTAL_AGENT_STEPS, roster.live);
    }
    if agent < roster.live {
        let cell = cell_of(position_of(positions[agent]));
        tickets[agent] = vec2u(cell, atomicAdd(&counts[cell], 1u));
    }
}
