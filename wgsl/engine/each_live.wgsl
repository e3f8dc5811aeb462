// The entry point of a kernel with a thread per live agent. The kernel supplies
//
//     fn update(agent: u32)

#import common/clock
#import common/dispatch
#import common/counts

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    if is_halted() {
        return;
    }
    let agent = item_index(group, local.x);
    if agent < counts.live {
        update(agent);
    }
}
