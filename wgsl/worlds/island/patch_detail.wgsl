// Which mesh a patch is drawn with. `MESH` is the one that this layer draws.

#import worlds/island/light
#import worlds/island/vicinity

// Limits on the pixels that a plot spans. Plants show from 2.6 on, and stand on the fine mesh.
const FLAT_BELOW = 0.9;
const FULL_RELIEF = 1.5;
const FINE_FROM = 2.0;

fn from_eye(place: vec2f) -> vec3f {
    return vec3f(place.x, 0.0, place.y) - eye();
}

fn pixels_per_plot(place: vec2f) -> f32 {
    return PLOT / max(footprint(from_eye(place)), TINY);
}

fn mesh_for(tract: Tract) -> u32 {
    let pixels = pixels_per_plot(patch_centre(tract));
    if pixels >= FINE_FROM && is_nearby(tract.index) {
        return MESH_FINE;
    }
    return select(MESH_COARSE, MESH_FLAT, pixels < FLAT_BELOW);
}

// Hills sink as they recede, so that nothing jumps where the flat mesh takes over. An island sinks
// as a whole.
fn relief_at(tract: Tract, place: vec2f) -> f32 {
    return smoothstep(FLAT_BELOW, FULL_RELIEF, pixels_per_plot(select(patch_centre(tract), place, IS_CONTINUOUS)));
}
