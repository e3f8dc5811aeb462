// Where the user's `ground` lies: under a flat world, or on the floor of a box.

#import render/camera
#import world_file/base

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Point {
    var position = grid.origin + grid.size * off_floor(0.5 + 0.5 * quad_corner(index));
    if DIMENSIONS == 2u {
        let middle = grid.origin.xy + 0.5 * grid.size.xy;
        position = vec3f(drawn_corner(middle, grid.size.xy, quad_corner(index)), position.z);
    }
    return Point(clip_from_world(position), position);
}

fn place_of(in: Point) -> vec3f {
    return vec3f(in_world(in.position.xy, grid.origin.xy), in.position.z);
}

fn off_floor(point: vec2f) -> vec3f {
    return select(vec3f(point, 0.0), vec3f(point.x, 0.0, point.y), DIMENSIONS == 3u);
}

// `pixel` is a pixel's extent along each axis.
fn ground_colour(position: vec3f, pixel: vec3f) -> vec3f {
    begin(0u, WATCHING_ROUNDS);
    samples_smoothly = IS_SMOOTH;
    clear_canvas(max(pixel.x, max(pixel.y, pixel.z)));
    let bare = ground_at(lowered(position));
    return clamp(canvas.rgb + bare * (1.0 - canvas.a), vec3f(), vec3f(4.0));
}
