// The helpers for a lattice of distances.

const helper_NO_PATH = 1e9;

/// @needs(lattice)
fn helper_towards_$name(position: vec2f) -> vec2f { return descent(position, $index); }
