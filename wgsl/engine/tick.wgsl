// Begins a step in a world where nothing arrives.

#import engine/clock

@compute @workgroup_size(1)
fn main() {
    begin_step();
}
