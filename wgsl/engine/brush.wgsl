// One touch of a tool. The twin of that in `engine/tool.rs`.
struct Brush {
    position: vec2f,
    radius: f32,
    species: u32,
    begins: u32,
    serial: u32,
}
