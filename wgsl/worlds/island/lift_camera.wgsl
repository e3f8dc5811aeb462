// Raises the whole camera, once for a frame. From close by it looks at the ground under its focus,
// and its eye is never inside a hill or under water.

#import render/projection
#import worlds/island/light_layout
#import worlds/island/surface

var<storage> light: Light;
var<storage, read_write> camera: Projection;

// In metres above the ground.
const FOCUS_HEIGHT = 0.6;
const EYE_HEIGHT = 1.0;

fn ground_under(place: vec2f) -> f32 {
    return max(surface_at(island_at(place), place).height, light.sea_level);
}

@compute @workgroup_size(1)
fn main() {
    let eye = camera.focus + camera.eye_from_focus;
    let nearness = 1.0 - smoothstep(25.0, 80.0, length(camera.eye_from_focus));
    let to_ground = nearness * (ground_under(camera.focus.xz) + FOCUS_HEIGHT - camera.focus.y);
    camera.lift = max(to_ground, ground_under(eye.xz) + EYE_HEIGHT - eye.y);
    camera.focus.y += camera.lift;
}
