//! Slime mould, after Jones (2010): each particle leaves a trail, and turns to where it smells the
//! most. The trails join into a network, whose meshes then grow coarser.
//! @space(width, height) @wrap @founders(count) @cell(1)

struct Params {
    /// The number of particles. @default(40000) @range(0, 10000000)
    count: u32,
    /// The world's width, in cells. @default(480) @range(8, 10000)
    width: f32,
    /// The world's height, in cells. @default(270) @range(8, 10000)
    height: f32,
    /// How far ahead the three sensors are. @default(5) @range(0, 50) @unit(cells)
    sensor_distance: f32,
    /// The angle between two sensors. @default(15) @range(0, 180) @unit(°)
    sensor_angle: f32,
    /// The turn toward the stronger smell. @default(60) @range(0, 180) @unit(°)
    turn: f32,
    /// Distance per step. @default(0.6) @range(0, 5) @unit(cells)
    speed: f32,
    /// The share of a trail that spreads to the next cells in a step. @default(0.3) @range(0, 1)
    diffusion: f32,
    /// The share of a trail that fades in a step. @default(0.1) @range(0.001, 1)
    decay: f32,
}

struct Agent {
    position: vec2f,
    /// @range(-1, 1)
    heading: vec2f,
}

struct Cell {
    /// @diffuse(diffusion) @decay(decay)
    trail: f32,
}

fn found() -> Agent { return Agent(random_position(), random_direction()); }

fn smell(me: Agent, side: f32) -> f32 {
    let direction = rotate(me.heading, side * radians(params.sensor_angle));
    return sample(me.position + params.sensor_distance * direction).trail;
}

fn act(me: ptr<function, Agent>) {
    let left = smell(*me, -1.0);
    let ahead = smell(*me, 0.0);
    let right = smell(*me, 1.0);
    var side = select(sign(right - left), 0.0, ahead > max(left, right));
    if ahead < min(left, right) { side = select(-1.0, 1.0, chance(0.5)); }
    me.heading = unit(rotate(me.heading, side * radians(params.turn)));
    me.position += params.speed * me.heading;
    deposit_trail(me.position, 1.0);
}

fn look(me: Agent) -> Look { return sized(disc(vec3f(0.9, 0.7, 0.35)), 0.1); }

fn ground(position: vec2f) -> vec3f {
    let strength = 1.0 - exp(-0.35 * params.decay * sample(position).trail);
    return ramp(strength) * strength;
}

/// The share of the ground that the network covers. @mean @colour(orange)
fn covered(cell: Cell) -> bool { return cell.trail * params.decay > 0.3; }
