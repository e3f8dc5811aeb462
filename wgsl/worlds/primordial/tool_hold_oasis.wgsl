// Moves the chosen oasis, or its rim, to the brush.
#import common/space
#import common/state

var<uniform> counts: Counts;
var<uniform> brush: Brush;
var<storage, read_write> oases: array<Oasis>;

@compute @workgroup_size(1)
fn main() {
    let place = onto_torus(brush.position);
    if brush.choice >= counts.live {
        return;
    }
    if RESIZES {
        let reach = length(across_torus(place, oases[brush.choice].position));
        oases[brush.choice].radius = clamp(reach, OASIS_RADII.x, OASIS_RADII.y);
    } else {
        oases[brush.choice].position = place;
    }
}
