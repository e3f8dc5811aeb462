// A 3D space, with the same names as `flat.wgsl`.

const DIMENSIONS = 3u;
alias Place = vec3f;

fn lifted(place: Place) -> vec3f { return place; }
fn lowered(point: vec3f) -> Place { return point; }

alias CellOffset = vec3i;

fn lifted_offset(offset: CellOffset) -> vec3i { return offset; }
