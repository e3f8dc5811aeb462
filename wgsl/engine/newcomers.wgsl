// The entry point of every kernel that fills the slots of founders or arrivals. The world supplies
//
//     fn welcome(slot: u32, id: vec2u)

#import common/launch
#import common/math
#import common/roster

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let newcomer = item_index(group, lane);
    if roster.previous + newcomer < roster.live {
        welcome(roster.previous + newcomer, add_wide(roster.first_new_id, newcomer));
    }
}
