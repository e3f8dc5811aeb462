// Something seen from afar. A world's file of dots defines `fn dot_of(item: u32) -> Dot`, which
// decides what is in view, what is too small for a sprite, and what lies under the pointer.

#import common/state
#import render/camera

struct Dot {
    position: vec3f,
    radius: f32,
    // Not premultiplied.
    colour: vec4f,
    // How far its triangles reach, in radii. With 0 it is not drawn.
    extent: f32,
}

// Below this radius in pixels a sprite would flicker as it moves, so it fades instead.
const SMALLEST_RADIUS = 0.9;

// The opacity that stands in for a smaller radius. By the area a far view would be too dark to
// read, and by the radius so full that crowds would not stand out.
fn faintness(pixels: f32) -> f32 {
    let share = min(pixels / SMALLEST_RADIUS, 1.0);
    return share * mix(0.35, 1.0, share);
}

// The pixel of a dot's centre, from the top left, then its radius in pixels and its clip w.
fn on_screen(seen: Dot) -> vec4f {
    let clip = clip_from_world(seen.position);
    let w = max(clip.w, 1e-4);
    return vec4f((vec2f(0.5, -0.5) * clip.xy / w + 0.5) * camera.viewport, seen.radius / (camera.pixel_size * w), clip.w);
}

fn is_in_view(seen: Dot, screen: vec4f) -> bool {
    let reach = screen.z * seen.extent + 2.0;
    let inside = all(screen.xy > vec2f(-reach)) && all(screen.xy < camera.viewport + reach);
    return inside && screen.w > 0.0 && seen.extent > 0.0;
}
