// Places an oasis the size of the brush.

#import common/space

var<uniform> brush: Brush;

fn init_agent(slot: u32, id: vec2u) {
    oases[slot] = Oasis(onto_torus(brush.position), clamp(brush.radius, OASIS_RADII.x, OASIS_RADII.y));
}
