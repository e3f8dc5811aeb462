// An agent as the user's `look` describes it.

#import render/colouring
#import render/depth_cue
#import render/dot
#import world_file/base

const DISC = 0u;
const ARROW = 1u;
const CUBE = 2u;
const SHAPED = 3u;

struct Pose {
    seen: Dot,
    shape: u32,
    direction: vec3f,
    glow: f32,
}

// In a space that wraps, agents shrink away at its faces, so that none pops up, and close to the
// eye, which is among them.
fn presence(position: vec3f) -> f32 {
    let inside = min(position - grid.origin, grid.origin + grid.size - position) / setting.spacing;
    return smoothstep(0.0, 0.5, min(inside.x, min(inside.y, inside.z))) * smoothstep(0.35, 0.6, clip_from_world(position).w);
}

fn pose_of(agent: u32) -> Pose {
    begin(agent, WATCHING_ROUNDS);
    let me = load_me(agent);
    let look = look_of(me);
    let position = nearest_image(lifted(me.position));
    let glow = clamp(look.glow, 0.0, 4.0);
    var colour = agent_colour(agent, clamp(look.colour, vec3f(), vec3f(4.0))) * (1.0 + glow);
    var size = min(look.radius, length(grid.size));
    var shows = is_finite(look.radius);
    if DIMENSIONS == 3u {
        colour = depth_cued(colour, position);
        size *= select(1.0, presence(position), WRAPPED);
        shows &= clearness(position) > 0.0;
    }
    // From afar, an arrow is as bright in all as its smallest triangle.
    let is_shaped = HAS_SHAPES && look.shape == SHAPED;
    let is_disc = look.shape == DISC || is_shaped;
    let radius = size * select(SMALLEST_RADIUS, 1.0, is_disc);
    let is_bare = is_disc && !is_shaped && (glow == 0.0 || DIMENSIONS == 3u);
    let extent = select(look.extent, 1.0, is_bare);
    let seen = Dot(position, radius, vec4f(colour, select(0.6, 1.0, is_disc)), extent * f32(shows && size > 0.0));
    return Pose(seen, look.shape, direction_3d(lifted(look.direction)), glow);
}

fn dot_of(agent: u32) -> Dot {
    return pose_of(agent).seen;
}

fn sense_radius(agent: u32) -> f32 {
    begin(agent, WATCHING_ROUNDS);
    return reach_of(load_me(agent));
}
