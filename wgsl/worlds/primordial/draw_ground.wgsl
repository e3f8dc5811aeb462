// The world's rectangle, a little lighter than what lies around it.

#import common/space
#import render/camera

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return clip_from_world(vec3f(drawn_corner(0.5 * grid.size.xy, grid.size.xy, quad_corner(index)), 0.0));
}

@fragment
fn fragment() -> @location(0) vec4f {
    return vec4f(0.0026, 0.0042, 0.0085, 1.0);
}
