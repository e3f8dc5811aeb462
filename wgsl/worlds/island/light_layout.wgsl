// What `light_of_day` leaves for a frame's draws.
struct Light {
    sun: vec3f,
    moon: vec3f,
    // Towards whichever of the two is up, and its light.
    key: vec3f,
    key_colour: vec3f,
    ambient: vec3f,
    zenith: vec3f,
    horizon: vec3f,
    // The glow round a low sun.
    blush: vec3f,
    night: f32,
    // From 0 to 1 over the day, and over the loop in which waves and glimmers make whole cycles.
    phase: f32,
    time: f32,
    sea_level: f32,
}
