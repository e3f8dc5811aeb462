#import engine/neighbours

struct Probing {
    radius: f32,
    audit_every: u32,
}

var<uniform> probing: Probing;
