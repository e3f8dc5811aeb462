// The engine's bookkeeping. Each struct has a Rust twin of the same name, which documents it.

struct Clock {
    step: vec2u,
    seed: vec2u,
    key: vec2u,
}

struct Roster {
    next_id: vec2u,
    first_new_id: vec2u,
    live: u32,
    previous: u32,
    survivors: u32,
    conceived: u32,
    born: u32,
    owed: u32,
}

struct Launches {
    live: vec4u,
    previous: vec4u,
    tiles: vec4u,
}

// The parent of a founder.
const NOBODY = vec2u(0xffffffffu);
