#import common/math
#import common/space
#import render/camera

// What the distance fades to, which is about the background of the worlds that use this.
const MIST = vec3f(0.002, 0.003, 0.007);

// How much shows of what lies far from the eye, so that a flat picture reads as a volume. The fade
// spans the world when it is all in view. In a close-up it ends in nothing, a few views away, so a
// large world costs no more to draw than a small one.
fn clearness(position: vec3f) -> f32 {
    let to_focus = length(camera.eye_from_focus);
    let beyond = distance(position - camera.focus, camera.eye_from_focus) - to_focus;
    let depth = beyond / min(length(grid.size), 1.7 * to_focus);
    return saturate(0.58 * exp(-3.4 * max(depth, -1.0)) - 0.03);
}

fn depth_cued(colour: vec3f, position: vec3f) -> vec3f {
    return mix(MIST, colour, clearness(position));
}
