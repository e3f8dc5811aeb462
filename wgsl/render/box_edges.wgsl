// The twelve edges of a grid's box, as lines of constant width.

#import render/depth_cue

struct Edge {
    @builtin(position) clip: vec4f,
    // Pixels from the middle of the line, times w, and w: this undoes perspective interpolation.
    @location(0) across: vec2f,
    @location(1) colour: vec3f,
}

const HALF_WIDTH = 1.2;

// Moves an end that lies behind the eye along the line, to just in front of it.
fn in_front(end: vec4f, other: vec4f) -> vec4f {
    const NEAR = 0.01;
    return select(end, mix(end, other, (NEAR - end.w) / max(other.w - end.w, 1e-6)), end.w < NEAR);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Edge {
    let axis = index / 24u;
    // 0 along the edge, then 1 and 2 across it.
    let turn = (vec3u(3u, 4u, 5u) - axis) % 3u;
    let low = vec3f((vec3u(2u * (index / 6u % 4u)) >> turn) & vec3u(1u));
    let high = select(low, vec3f(1.0), turn == vec3u());
    let ends = array(clip_from_world(grid.origin + low * grid.size), clip_from_world(grid.origin + high * grid.size));
    if max(ends[0].w, ends[1].w) < 0.02 {
        return Edge(OFF_SCREEN, vec2f(1.0), vec3f());
    }
    let start = in_front(ends[0], ends[1]);
    let end = in_front(ends[1], ends[0]);
    let along = direction_2d((end.xy / end.w - start.xy / start.w) * camera.viewport);
    let corner = quad_corner(index);
    let clip = select(start, end, corner.x > 0.0);
    let offset = vec2f(-along.y, along.x) * corner.y * HALF_WIDTH * 2.0 / camera.viewport;
    let colour = depth_cued(vec3f(0.11, 0.15, 0.24), grid.origin + select(low, high, corner.x > 0.0) * grid.size);
    return Edge(clip + vec4f(offset * clip.w, 0.0, 0.0), vec2f(corner.y * HALF_WIDTH, 1.0) * clip.w, colour);
}

@fragment
fn fragment(in: Edge) -> @location(0) vec4f {
    return vec4f(in.colour, 1.0) * saturate(HALF_WIDTH - abs(in.across.x / in.across.y));
}
