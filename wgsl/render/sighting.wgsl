// The twin of `Sighting` in `worlds/probe.rs`.
struct Sighting {
    position: vec3f,
    radius: f32,
    sense_radius: f32,
    is_found: u32,
    slot: u32,
    spare: u32,
}

// The first of the two sightings is the agent under the pointer.
const SELECTED = 1u;
