// The ground at the middle of each pixel.

#import world_file/ground_quad

@fragment
fn fragment(in: Point) -> @location(0) vec4f {
    return vec4f(ground_colour(in.position), 1.0);
}
