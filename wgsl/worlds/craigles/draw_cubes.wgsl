// A lit cube that faces where the Craigle flies. Only its three faces toward the eye are built.

#import worlds/craigles/looks

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) colour: vec3f,
}

const LIGHT = vec3f(0.3, 0.86, 0.41);

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let pose = pose_of(index / 18u);
    let side = perpendicular(pose.heading);
    var axes = array(pose.heading, side, cross(pose.heading, side));
    let face = (index / 6u) % 3u;
    let normal = axes[face] * select(-1.0, 1.0, dot(axes[face], pose.to_eye) > 0.0);
    let corner = quad_corner(index);
    let offset = normal + corner.x * axes[(face + 1u) % 3u] + corner.y * axes[(face + 2u) % 3u];
    let lit = 0.72 + 0.5 * dot(normal, LIGHT);
    return Corner(clip_from_world(pose.position + 0.6 * pose.size * offset), pose.colour * lit);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    return vec4f(in.colour, 1.0);
}
