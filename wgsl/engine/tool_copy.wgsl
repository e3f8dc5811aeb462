// Copies the live agents as they lie, for a turnover outside a step.

#import common/launch
#import common/state

var<uniform> roster: Roster;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let agent = item_index(group, lane);
    if agent < roster.live {
        copy_columns(agent, agent);
    }
}
