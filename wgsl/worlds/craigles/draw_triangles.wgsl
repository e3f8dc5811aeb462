// A triangle that points where the Craigle flies, rolled to face the eye and shaded like a fold.

#import worlds/craigles/looks

struct Corner {
    @builtin(position) clip: vec4f,
    // Barycentric: the nose, then the two wing tips.
    @location(0) weights: vec3f,
    @location(1) @interpolate(flat) colour: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let pose = pose_of(index / 3u);
    let weights = vec3f(vec3u(index % 3u) == vec3u(0u, 1u, 2u));
    let side = direction_3d(cross(pose.heading, pose.to_eye));
    let corner = pose.heading * (2.4 * weights.x - 0.9) + side * 0.7 * (weights.y - weights.z);
    return Corner(clip_from_world(pose.position + pose.size * corner), weights, pose.colour);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4f {
    let per_pixel = max(fwidth(in.weights), vec3f(1e-6));
    let pixels_inside = in.weights / per_pixel;
    // Softening the edges would leave nothing of a small triangle.
    let large = 1.0 - smoothstep(0.15, 0.4, per_pixel.x);
    let cover = mix(1.0, saturate(0.3 + min(pixels_inside.x, min(pixels_inside.y, pixels_inside.z))), large);
    let fold = mix(0.62, 1.1, saturate(0.5 + (in.weights.y - in.weights.z) / per_pixel.y));
    return vec4f(in.colour * fold, 1.0) * cover;
}
