// The entry point of a kernel that may be slow enough to be split over submits. The kernel supplies
//
//     fn sense(agent: u32)
//
// With SEEKERS above 1, that is for so many agents from `agent` on, and the later waves of a
// workgroup end at once.

#import common/clock
#import engine/slice

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    if is_halted() {
        return;
    }
    let agent = first_in_slice(group_index(group)) + local.x * SEEKERS;
    if agent < counts.live && (SEEKERS == 1u || local.x * SEEKERS < WORKGROUP_SIZE) {
        sense(agent);
    }
}
