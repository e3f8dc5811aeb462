// Finds the oasis under a press. The brush then holds its slot, and what to add to the pointer.
#import common/space
#import common/state

var<uniform> counts: Counts;
var<storage> oases: array<Oasis>;
var<storage, read_write> brush: Brush;

// The loop's bound.
const MAX_SEARCHED = 60000u;
// In radii, so that the rim itself can be grabbed.
const GRIP_REACH = 1.2;

@compute @workgroup_size(1)
fn main() {
    let pointer = onto_torus(brush.position);
    var nearest = GRIP_REACH;
    brush.choice = 0xffffffffu;
    for (var oasis = 0u; oasis < min(counts.live, MAX_SEARCHED); oasis++) {
        let offset = across_torus(pointer, oases[oasis].position);
        let radii = length(offset) / max(oases[oasis].radius, 1.0);
        if radii < nearest {
            nearest = radii;
            brush.choice = oasis;
            brush.position = select(offset, vec2f(), RESIZES);
        }
    }
}
