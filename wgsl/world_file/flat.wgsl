// A 2D space. The engine's points always have three numbers.

const DIMENSIONS = 2u;
alias Place = vec2f;

fn lifted(place: Place) -> vec3f { return vec3f(place, 0.0); }
fn lowered(point: vec3f) -> Place { return point.xy; }

alias CellOffset = vec2i;

fn lifted_offset(offset: CellOffset) -> vec3i { return vec3i(offset, 0); }
