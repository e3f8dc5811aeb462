// Low-poly solids, built from spindles and shaded flat.

#import worlds/island/light

// A shape with a point at each end, and one or two rings of corners between.
struct Spindle {
    start: vec3f,
    end: vec3f,
    // Along z, and across that.
    radii: vec2f,
    // How far along the first and the last ring lie.
    rings: vec2f,
    colour: vec3f,
    // How much of its colour it gives off.
    glow: f32,
}

// A spindle with one ring takes 6 vertices a side, and one with two takes 12.
fn spindle_vertex(shape: Spindle, sides: u32, index: u32) -> vec3f {
    let triangle = index / 3u / sides;
    let corner = index % 3u;
    // For each of a side's four triangles: two bits a corner for the level, and a bit for the edge.
    let level = (vec4u(0x14u, 0x2bu, 0x25u, 0x29u)[triangle] >> (2u * corner)) & 3u;
    let edge = (vec4u(4u, 4u, 2u, 5u)[triangle] >> corner) & 1u;
    let axis = shape.end - shape.start;
    let across = normalize(cross(vec3f(0.0, 0.0, 1.0), axis) + vec3f(1e-5, 0.0, 0.0));
    let sideways = normalize(cross(axis, across) + vec3f(0.0, 0.0, 1e-5));
    let around = shape.radii.yx * on_circle(f32((index / 3u + edge) % sides) / f32(sides)) * f32(level == 1u || level == 2u);
    return shape.start + axis * vec4f(0.0, shape.rings, 1.0)[level] + around.x * across + around.y * sideways;
}

struct Solid {
    @builtin(position) clip: vec4f,
    // From the eye.
    @location(0) offset: vec3f,
    // The albedo, and the glow.
    @location(1) colour: vec4f,
    // From the centre of a blot on the ground, in radii.
    @location(2) blot: vec2f,
    @location(3) @interpolate(flat) sunlit: f32,
    @location(4) @interpolate(flat) is_blot: u32,
}

fn solid(position: vec3f, shape: Spindle, sunlit: f32) -> Solid {
    return Solid(clip_from_world(position), position - eye(), vec4f(shape.colour, shape.glow), vec2f(), sunlit, 0u);
}

// Turns about y, from +x towards +z.
fn turned(point: vec3f, heading: vec2f) -> vec3f {
    return vec3f(point.x * heading.x - point.z * heading.y, point.y, point.x * heading.y + point.z * heading.x);
}

@fragment
fn fragment(in: Solid) -> @location(0) vec4f {
    let facet = cross(dpdx(in.offset), dpdy(in.offset));
    if in.is_blot == 1u {
        // A shadow, or a pool of light under what glows.
        let fade = saturate(1.0 - dot(in.blot, in.blot));
        return vec4f(in.colour.rgb * light.night * 0.4, 0.5 * in.colour.a) * fade * fade;
    }
    let normal = facet * (-sign(dot(facet, in.offset)) / max(length(facet), 1e-20));
    let colour = lit(in.colour.rgb, normal, in.sunlit) + in.colour.rgb * in.colour.a * (0.7 + 0.3 * normal.y);
    return vec4f(hazy(colour, in.offset), 1.0);
}
