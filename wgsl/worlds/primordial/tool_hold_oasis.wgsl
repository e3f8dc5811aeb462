// Takes hold of the oasis under the pointer at a press, then moves or resizes it.

#import common/space
#import common/state

struct Grip {
    // From the pointer to the centre.
    offset: vec2f,
    oasis: u32,
}

var<uniform> counts: Counts;
var<uniform> brush: Brush;
var<storage, read_write> oases: array<Oasis>;
var<storage, read_write> grip: Grip;

// The loop's bound.
const MAX_SEARCHED = 60000u;
// In radii, so that the rim itself can be grabbed.
const GRIP_REACH = 1.2;

@compute @workgroup_size(1)
fn main() {
    let pointer = onto_torus(brush.position);
    if brush.begins == 1u {
        var nearest = GRIP_REACH;
        grip.oasis = 0xffffffffu;
        for (var oasis = 0u; oasis < min(counts.live, MAX_SEARCHED); oasis++) {
            let offset = across_torus(pointer, oases[oasis].position);
            let radii = length(offset) / max(oases[oasis].radius, 1.0);
            if radii < nearest {
                nearest = radii;
                grip = Grip(offset, oasis);
            }
        }
    } else if grip.oasis < counts.live {
        if RESIZES {
            let reach = length(across_torus(pointer, oases[grip.oasis].position));
            oases[grip.oasis].radius = clamp(reach, OASIS_RADII.x, OASIS_RADII.y);
        } else {
            oases[grip.oasis].position = onto_torus(pointer + grip.offset);
        }
    }
}
