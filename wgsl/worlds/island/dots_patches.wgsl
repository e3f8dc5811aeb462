// The patches that this layer's mesh draws.

#import render/dot
#import worlds/island/patch_detail

fn dot_of(index: u32) -> Dot {
    let tract = patch_in(square_of(index));
    let offset = from_eye(patch_centre(tract));
    let shows = mesh_for(tract) == MESH && length(offset) - patch_size() < horizon_distance();
    // One so close may reach into view from behind the eye, so it counts as at the focus.
    let position = select(eye() + offset, camera.focus, length(offset) < 2.0 * patch_size());
    return Dot(position, patch_size(), vec4f(), 1.4 * f32(shows));
}
