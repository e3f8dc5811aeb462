#import common/math
#import common/space
#import render/camera

// Dims what lies far from the eye, so that a flat picture reads as a volume. The fade spans the
// world when it is all in view, and less in a close-up.
fn depth_cued(colour: vec3f, position: vec3f) -> vec3f {
    let to_focus = length(camera.eye_from_focus);
    let beyond = distance(position - camera.focus, camera.eye_from_focus) - to_focus;
    let depth = beyond / min(length(grid.size), 2.0 * to_focus);
    return colour * min(0.55 * exp(-3.6 * max(depth, -1.0)), 1.0);
}
