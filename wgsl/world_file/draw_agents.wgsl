// Discs, arrows, cubes and the user's shapes, each within six vertices, so that one draw serves any
// mix of them.

#import render/sprite
#import world_file/dots

var<storage> visible: array<u32>;

struct Figure {
    @builtin(position) clip: vec4f,
    // From the centre in radii, or in an arrow the weights of its two wing tips.
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) colour: vec4f,
    // The radius in pixels, the shape and the glow.
    @location(2) @interpolate(flat) detail: vec3f,
    // In a cube's own axes: the screen's right and up, and the light of each face that shows. For
    // a shape, the first is its heading on the screen.
    @location(3) @interpolate(flat) right: vec3f,
    @location(4) @interpolate(flat) up: vec3f,
    @location(5) @interpolate(flat) lights: vec3f,
    @location(6) @interpolate(flat) agent: u32,
}

const SUN = vec3f(0.3, 0.86, 0.41);
// In radii.
const HALF_EDGE = 0.667;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Figure {
    let agent = visible[index / 6u];
    let pose = pose_of(agent);
    let seen = pose.seen;
    let heading = select(pose.direction, vec3f(1.0, 0.0, 0.0), all(pose.direction == vec3f()));
    let to_eye = select(cross(camera.right, camera.up), direction_3d(camera.eye_from_focus - (seen.position - camera.focus)), DIMENSIONS == 3u);
    let quad = sprite(index, seen.position, seen.radius, select(seen.extent, 1.2, pose.shape == CUBE), seen.colour);
    var out = Figure(quad.clip, quad.offset, quad.colour, vec3f(quad.detail.x, f32(pose.shape), pose.glow), vec3f(), vec3f(), vec3f(), agent);
    if pose.shape == ARROW {
        // The second triangle is empty. None is under a pixel in size, or it would flicker.
        let weights = vec3f(vec3u(index % 6u) == vec3u(0u, 1u, 2u));
        let size = max(seen.radius / SMALLEST_RADIUS, camera.pixel_size * clip_from_world(seen.position).w);
        let corner = heading * (2.4 * weights.x - 0.9) + direction_3d(cross(heading, to_eye)) * 0.7 * (weights.y - weights.z);
        out.clip = clip_from_world(seen.position + size * corner);
        out.offset = weights.yz;
    } else if HAS_CUBES && pose.shape == CUBE {
        let side = select(cross(to_eye, heading), perpendicular(heading), DIMENSIONS == 3u);
        let axes = mat3x3f(heading, side, cross(heading, side));
        let right = direction_3d(cross(camera.up, to_eye));
        out.right = right * axes;
        out.up = cross(to_eye, right) * axes;
        out.lights = 0.72 + 0.5 * sign(to_eye * axes) * (SUN * axes);
    } else if HAS_SHAPES && pose.shape == SHAPED {
        let ahead = vec3f(dot(heading, camera.right), dot(heading, camera.up), 0.0);
        out.right = select(direction_3d(ahead), vec3f(1.0, 0.0, 0.0), length(ahead) < 1e-4);
    }
    return out;
}

// A triangle that points ahead, shaded like a fold.
fn arrow_colour(in: Figure, weights: vec3f, per_pixel: vec3f) -> vec4f {
    let pixels_inside = weights / per_pixel;
    // Softening the edges would leave nothing of a small triangle.
    let large = 1.0 - smoothstep(0.15, 0.4, per_pixel.x);
    let cover = mix(1.0, saturate(0.3 + min(pixels_inside.x, min(pixels_inside.y, pixels_inside.z))), large);
    let fold = mix(0.62, 1.1, saturate(0.5 + (weights.y - weights.z) / per_pixel.y));
    return vec4f(in.colour.rgb * fold, 1.0) * cover;
}

// The face that a ray from the eye meets first.
fn cube_colour(in: Figure) -> vec4f {
    let to_eye = cross(in.right, in.up);
    let slope = 1.0 / max(abs(to_eye), vec3f(1e-4));
    let middle = -(in.offset.x * in.right + in.offset.y * in.up) * select(-slope, slope, to_eye >= vec3f());
    let near = middle + HALF_EDGE * slope;
    let far = middle - HALF_EDGE * slope;
    let entry = min(near.x, min(near.y, near.z));
    let lit = select(select(in.lights.z, in.lights.y, entry == near.y), in.lights.x, entry == near.x);
    return vec4f(in.colour.rgb * lit, 1.0) * f32(entry > max(far.x, max(far.y, far.z)) || in.detail.x < 1.2);
}

// A lit ball in 3D, and in 2D a disc with a halo if it glows.
fn disc_colour(in: Figure) -> vec4f {
    let from_centre = length(in.offset);
    let cover = saturate((1.0 - from_centre) * in.detail.x + 0.5);
    let normal = vec3f(in.offset, sqrt(saturate(1.0 - from_centre * from_centre)));
    let lit = select(0.7 + 0.3 * normal.z, 0.35 + 0.8 * saturate(dot(normal, vec3f(-0.4, 0.55, 0.73))), DIMENSIONS == 3u);
    let fade = saturate(2.0 - from_centre);
    let halo = 0.2 * saturate(in.detail.z) * fade * fade * fade * smoothstep(1.0, 4.0, in.detail.x) * f32(DIMENSIONS == 2u);
    return vec4f(in.colour.rgb * mix(halo, mix(1.0, lit, smoothstep(1.0, 3.0, in.detail.x)), cover), cover) * in.colour.a;
}

// A shape that is too small to make out turns into a disc, and so into the dot that follows it.
fn shape_colour(in: Figure) -> vec4f {
    let plain = vec4f(in.colour.rgb, 1.0) * saturate((1.0 - length(in.offset)) * in.detail.x + 0.5);
    let detail = smoothstep(1.2, 2.6, in.detail.x);
    clear_canvas(1.0 / in.detail.x);
    if detail > 0.0 {
        let ahead = in.right.xy;
        let point = vec2f(dot(in.offset, ahead), dot(in.offset, vec2f(ahead.y, -ahead.x)));
        begin(in.agent, WATCHING_ROUNDS);
        call_shape(load_me(in.agent), point, in.colour.rgb);
    }
    return mix(plain, canvas, detail) * in.colour.a;
}

@fragment
fn fragment(in: Figure) -> @location(0) vec4f {
    let weights = vec3f(1.0 - in.offset.x - in.offset.y, in.offset);
    var colour = arrow_colour(in, weights, max(fwidth(weights), vec3f(1e-6)));
    if HAS_DISCS && in.detail.y == f32(DISC) {
        colour = disc_colour(in);
    } else if HAS_CUBES && in.detail.y == f32(CUBE) {
        colour = cube_colour(in);
    } else if HAS_SHAPES && in.detail.y == f32(SHAPED) {
        colour = shape_colour(in);
    }
    if DIMENSIONS == 3u && (HAS_DISCS || HAS_CUBES || HAS_SHAPES) && colour.a < 0.2 {
        discard;
    }
    return colour;
}
