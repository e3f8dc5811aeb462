// The twin of that in `render/camera.rs`.
struct Projection {
    clip_from_focus: mat4x4f,
    focus: vec3f,
    pixel_size: f32,
    eye_from_focus: vec3f,
    right: vec3f,
    up: vec3f,
    viewport: vec2f,
    // How far a landscape has raised the focus, to keep the camera above its ground.
    lift: f32,
    // The size of a flat world that repeats beyond its edges. Both are zero for any other.
    period: vec2f,
    inverse_period: vec2f,
}
