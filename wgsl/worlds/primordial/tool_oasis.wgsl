// Places an oasis the size of the brush.

#import common/space
#import common/state

var<uniform> roster: Roster;
var<uniform> brush: Brush;
var<storage, read_write> oases: array<Oasis>;

@compute @workgroup_size(1)
fn main() {
    if roster.previous < roster.live {
        oases[roster.previous] = Oasis(onto_torus(brush.position), clamp(brush.radius, OASIS_RADII.x, OASIS_RADII.y), 0u);
    }
}
