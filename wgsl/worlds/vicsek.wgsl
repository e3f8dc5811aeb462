//! Vicsek's flock: each bird takes the mean heading around it, plus noise. The colour is the
//! heading. With more noise the flock breaks into travelling bands, and then into disorder.
//! @space(width, width) @wrap @founders(count) @reach(radius)

struct Params {
    /// The number of birds. @default(8000) @range(0, 10000000)
    count: u32,
    /// The side of the square. @default(50) @range(1, 10000)
    width: f32,
    /// Birds see each other within this distance. @default(1) @range(0, 20)
    radius: f32,
    /// Distance per step. @default(0.1) @range(0, 1)
    speed: f32,
    /// The width of the random turn. @default(1.6) @range(0, 6.2832) @unit(rad)
    noise: f32,
}

struct Agent {
    position: vec2f,
    /// @range(-1, 1)
    heading: vec2f,
}

struct Senses {
    /// @sum
    headings: vec2f,
}

fn found() -> Agent { return Agent(random_position(), random_direction()); }

fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
    senses.headings += other.heading;
}

fn act(me: ptr<function, Agent>, senses: Senses) {
    me.position += params.speed * me.heading;
    me.heading = rotate(unit(me.heading + senses.headings), params.noise * (random() - 0.5));
}

fn look(me: Agent) -> Look { return arrow(me.heading, hue_of(me.heading)); }

/// @mean
fn heading(me: Agent) -> vec2f { return me.heading; }

/// 1 when all fly the same way, and near 0 in disorder. @derived
fn order(all: Measures) -> f32 { return length(all.heading); }
