// Notes which body is held and how far it is to go, before any of it moves.

#import engine/links/bodies
#import engine/links/tool

var<uniform> brush: Brush;
var<storage> positions: array<Positioned>;
var<storage> handles: array<Handle>;
var<storage, read_write> held: array<u32>;
var<storage, read_write> grips: array<Grip>;

@compute @workgroup_size(1)
fn main() {
    var grip = Grip();
    if held[0] != 0u {
        let slot = held[0] - 1u;
        grip.shift = way_between(positions[slot].position, brush.position);
        grip.body = root_of(handles[slot].entry) + 1u;
    }
    grips[0] = grip;
    held[0] = 0u;
}
