// One touch of a tool. The twin of that in `engine/tool.rs`.
struct Brush {
    position: vec2f,
    radius: f32,
    choice: u32,
    seed: u32,
}
