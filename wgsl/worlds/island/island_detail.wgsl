// Which mesh an island is drawn with. `MESH` is the one that this layer draws.

#import worlds/island/light
#import worlds/island/vicinity

// Limits on the pixels that a plot spans. Plants show from 2.6 on, and stand on the fine mesh.
const FLAT_BELOW = 0.9;
const FULL_RELIEF = 1.5;
const FINE_FROM = 2.0;

fn from_eye(island: Island) -> vec3f {
    return vec3f(centre_of(island).x, 0.0, centre_of(island).y) - eye();
}

fn pixels_per_plot(island: Island) -> f32 {
    return PLOT / max(footprint(from_eye(island)), TINY);
}

fn mesh_for(island: Island) -> u32 {
    let pixels = pixels_per_plot(island);
    if pixels >= FINE_FROM && is_nearby(island.index) {
        return MESH_FINE;
    }
    return select(MESH_COARSE, MESH_FLAT, pixels < FLAT_BELOW);
}

// Hills sink as they recede, so that nothing jumps where the flat mesh takes over.
fn relief_of(island: Island) -> f32 {
    return smoothstep(FLAT_BELOW, FULL_RELIEF, pixels_per_plot(island));
}
