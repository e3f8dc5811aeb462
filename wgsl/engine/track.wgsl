// What is kept of an agent that is followed. `engine/tracks.rs` says how.

struct Track {
    id: vec2u,
    // Where it was last seen, plus 1. With 0 it has never been.
    slot: u32,
    spare: u32,
    position: vec3f,
    // How often it has crossed each edge of a torus, upwards less downwards.
    laps: vec3i,
}
