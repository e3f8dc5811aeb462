// Makes room for what a tool drops in.

#import engine/admission

var<uniform> dropped: Dropped;

@compute @workgroup_size(1)
fn main() {
    admit(dropped.count, dropped.capacity);
}
