//! Particle life: six kinds that draw or repel each other, as a matrix says. Cells, worms and
//! chases arise from that alone. Each seed draws another matrix, which the World tab can edit.
//! @space(width, height) @wrap @founders(count) @reach(radius) @trails

struct Params {
    /// The number of particles. @default(6000) @range(0, 10000000)
    count: u32,
    /// The world's width. @default(320) @range(10, 100000)
    width: f32,
    /// The world's height. @default(180) @range(10, 100000)
    height: f32,
    /// Particles feel each other within this distance. @default(14) @range(1, 50)
    radius: f32,
    /// The share of the radius within which all repel. @default(0.3) @range(0.05, 0.9)
    core: f32,
    /// The strongest pull of one neighbour. @default(0.03) @range(0, 0.5)
    force: f32,
    /// The share of its speed that a particle loses in a step. @default(0.2) @range(0.01, 1)
    friction: f32,
    /// How strongly the kind of each row is drawn to the kind of each column.
    /// @default(random) @range(-1, 1)
    attraction: array<array<f32, 6>, 6>,
}

struct Agent {
    position: vec2f,
    /// @range(-10, 10)
    velocity: vec2f,
    /// @choices(blue, orange, pink, green, yellow, red)
    species: u32,
}

struct Senses {
    /// @sum
    pull: vec2f,
}

fn found() -> Agent { return Agent(random_position(), vec2f(), random_below(6)); }

fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
    let apart = length(offset) / params.radius;
    let peak = 1.0 - abs(2.0 * apart - 1.0 - params.core) / (1.0 - params.core);
    let pull = params.attraction[me.species][other.species] * peak;
    let push = 3.0 * (1.0 - apart / params.core);
    senses.pull += unit(offset) * select(pull, -push, apart < params.core);
}

fn act(me: ptr<function, Agent>, senses: Senses) {
    me.velocity = (1.0 - params.friction) * me.velocity + params.force * senses.pull;
    me.position += clamp(me.velocity, vec2f(-10.0), vec2f(10.0));
}

fn look(me: Agent) -> Look { return glowing(sized(disc(palette(me.species)), 0.55), 0.3); }

/// @mean
fn speed(me: Agent) -> f32 { return length(me.velocity); }
