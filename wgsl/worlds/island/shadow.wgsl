// The shadows of hills.

#import worlds/island/surface

// How much of the light from `toward` reaches a position, with a soft edge.
fn sunlit_at(island: Island, position: vec3f, toward: vec3f) -> f32 {
    var clearance = 1.0;
    var along = 3.0;
    for (var sample = 0u; sample < 7u; sample++) {
        let point = position + along * toward;
        let ground = grounds[plot_in(island, cell_at(island, point.xz))].height;
        clearance = min(clearance, 0.5 + 7.0 * (point.y + 0.4 - ground) / along);
        along *= 1.55;
    }
    return saturate(clearance);
}
