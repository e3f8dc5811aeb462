// The pixel that the user's `shape` or `ground` paints.

// Premultiplied.
var<private> canvas: vec4f;
// The pixel's width, in the units of the point that the user's function is given.
var<private> canvas_pixel: f32;

fn clear_canvas(pixel: f32) {
    canvas = vec4f();
    canvas_pixel = max(pixel, 1e-9);
}

// The share of the pixel that lies within an edge so far away.
fn canvas_cover(to_edge: f32) -> f32 {
    return saturate(0.5 - to_edge / max(canvas_pixel, 1e-9));
}

fn paint_canvas(colour: vec3f, opacity: f32, cover: f32) {
    let paint = vec4f(clamp(colour, vec3f(), vec3f(20.0)), opacity) * cover;
    canvas = paint + canvas * (1.0 - paint.a);
}
