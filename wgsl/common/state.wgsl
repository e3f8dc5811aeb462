// The engine's bookkeeping. Each struct has a Rust twin of the same name, which documents it.

struct Clock {
    step: vec2u,
    seed: vec2u,
    key: vec2u,
    world_seed: vec2u,
    halt: u32,
    wanted: u32,
}

// The values of `Clock.halt`.
const RUNNING = 0u;
const BEFORE_STEP = 1u;
const BEFORE_LISTING = 2u;
const BEFORE_LINKING = 3u;

struct Counts {
    next_id: vec2u,
    first_new_id: vec2u,
    live: u32,
    previous: u32,
    arrived: u32,
    removed: u32,
    owed: u32,
    capacity: u32,
    grows: u32,
    crowd_limit: u32,
}

// The parent of a founder.
const NOBODY = vec2u(0xffffffffu);
