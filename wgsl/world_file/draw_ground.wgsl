// The ground at the middle of each pixel.

#import world_file/ground_quad

@fragment
fn fragment(in: Point) -> @location(0) vec4f {
    let pixel = max(abs(dpdx(in.position)), abs(dpdy(in.position)));
    return vec4f(ground_colour(place_of(in), pixel), 1.0);
}
