// Places an oasis the size of the brush.

#import common/space
#import engine/newcomers

var<uniform> brush: Brush;
var<storage, read_write> oases: array<Oasis>;

fn welcome(slot: u32, id: vec2u) {
    oases[slot] = Oasis(onto_torus(brush.position), clamp(brush.radius, OASIS_RADII.x, OASIS_RADII.y), 0u);
}
