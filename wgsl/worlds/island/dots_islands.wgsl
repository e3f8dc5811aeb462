// The islands that this layer's mesh draws.

#import render/dot
#import worlds/island/island_detail

fn dot_of(index: u32) -> Dot {
    let island = island_numbered(index);
    let offset = from_eye(island);
    let shows = mesh_for(island) == MESH && length(offset) - tile_size() < horizon_distance();
    // One so close may reach into view from behind the eye, so it counts as at the focus.
    let position = select(eye() + offset, camera.focus, length(offset) < 2.0 * tile_size());
    return Dot(position, tile_size(), vec4f(), 1.4 * f32(shows));
}
