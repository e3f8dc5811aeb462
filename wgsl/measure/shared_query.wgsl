// The twin of `query.wgsl` for a CPU.

#import engine/shared_walk
#import measure/probing

var<storage, read_write> found: array<u32>;

var<private> spheres: mat4x4f;
var<private> near: vec4u;

fn sphere_of(agent: u32) -> vec4f {
    return vec4f(points[min(agent, counts.live - 1u)].position, probing.radius);
}

fn sense(first: u32) {
    spheres = mat4x4f(sphere_of(first), sphere_of(first + 1u), sphere_of(first + 2u), sphere_of(first + 3u));
    let weights = visit_for_four(first, spheres);
    var left = vec4u(weights) * near;
    for (var agent = first; agent < min(first + 4u, counts.live); agent++) {
        found[agent] = left.x;
        left = left.yzww;
    }
}

fn meet(slot: u32, other: Point) {
    let are_near = vec4(is_near(spheres[0].xyz, other), is_near(spheres[1].xyz, other), is_near(spheres[2].xyz, other), is_near(spheres[3].xyz, other));
    near += vec4u(are_near & is_walking);
}
