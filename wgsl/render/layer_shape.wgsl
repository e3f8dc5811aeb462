// The twin of that in `render/culling.rs`.
struct LayerShape {
    capacity: u32,
    tiles: u32,
    vertices: u32,
}

var<uniform> shape: LayerShape;
