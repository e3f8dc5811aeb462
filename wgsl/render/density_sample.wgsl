// The far view's map at a pixel, blended from the four cells round it. It is premultiplied.

#import render/density_shape

var<storage> map_colours: array<u32>;

fn map_row_at(cell: u32, along: f32) -> vec4f {
    return mix(unpacked_colour(map_colours[cell]), unpacked_colour(map_colours[cell + 1u]), along);
}

fn map_at(pixel: vec2f) -> vec4f {
    if map_shape.share == 0.0 {
        return vec4f();
    }
    let at = clamp((pixel - map_shape.corner) / map_shape.cell_pixels - 0.5, vec2f(), vec2f(map_shape.cells - 2u));
    let cell = u32(at.y) * map_shape.cells.x + u32(at.x);
    let within = fract(at);
    let colour = mix(map_row_at(cell, within.x), map_row_at(cell + map_shape.cells.x, within.x), within.y);
    return colour * map_shape.share * map_shape.opacity;
}
