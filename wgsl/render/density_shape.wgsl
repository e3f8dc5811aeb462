// The far view's grid. The twin of that in `render/density_map.rs`.
struct MapShape {
    corner: vec2f,
    cells: vec2u,
    cell_pixels: f32,
    usual: f32,
    share: f32,
    opacity: f32,
}

var<uniform> map_shape: MapShape;

// What one agent adds to a sum.
const MAP_UNIT = 256.0;
// The brightest channel that a cell's colour can hold.
const MAP_WHITE = 1.5;

// A binomial bell, for offsets from -2 to 2.
fn blur_weight(offset: i32) -> f32 {
    return select(select(0.0625, 0.25, abs(offset) == 1), 0.375, offset == 0);
}

// A byte for the root of each channel, which keeps dark shades apart.
fn packed_colour(colour: vec4f) -> u32 {
    return pack4x8unorm(sqrt(saturate(colour / MAP_WHITE)));
}

fn unpacked_colour(word: u32) -> vec4f {
    let root = unpack4x8unorm(word);
    return root * root * MAP_WHITE;
}

fn brightest(colour: vec3f) -> f32 {
    return max(colour.r, max(colour.g, colour.b));
}

fn chroma(colour: vec3f) -> f32 {
    return brightest(colour) - min(colour.r, min(colour.g, colour.b));
}
