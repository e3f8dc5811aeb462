// In place of `giving.wgsl`, for a shader that only tries a rule out.

#import engine/roster_reading
#import world_file/others

fn ask(name: u32, kind: u32) {}
fn send_u32(name: u32, sum: u32, amount: u32) {}
fn send_i32(name: u32, sum: u32, amount: i32) {}
fn send_f32(name: u32, sum: u32, amount: f32) {}
