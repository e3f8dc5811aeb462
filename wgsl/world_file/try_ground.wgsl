// As `try_picture.wgsl`, for a world without agents. It runs `ground` along the space's diagonal.

#import world_file/rules

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    begin(lane, WATCHING_ROUNDS);
    call_ground(lowered(grid.origin + grid.size * (f32(lane) + 0.5) / 64.0));
    if own_fault() == ENDLESS_LOOP {
        report(IN_GROUND, ENDLESS_LOOP, NOBODY);
    }
}
