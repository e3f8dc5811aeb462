//! Schmickl's primordial particle system: each particle turns by a fixed angle, and a little more
//! towards the side with more neighbours. From that alone come spores, and cells that grow and
//! divide. Green particles are free, blue ones form a cell's wall, and yellow ones its core.
//! @space(width, 0.5625 * width) @wrap @density(density) @reach(radius)

struct Params {
    /// The world's width. @default(400) @range(20, 10000)
    width: f32,
    /// Particles per unit of area. @default(0.08) @range(0, 0.2)
    density: f32,
    /// Particles see each other within this distance. @default(5) @range(0, 20)
    radius: f32,
    /// The fixed turn of each step. @default(180) @range(-180, 180) @unit(degrees)
    alpha: f32,
    /// The further turn for each neighbour. @default(17) @range(-90, 90) @unit(degrees)
    beta: f32,
    /// Distance per step. @default(0.67) @range(0, 5)
    speed: f32,
}

// `crowd` is the number of neighbours, and `core` that of the very near ones.
struct Agent { position: vec2f, heading: vec2f, crowd: f32, core: f32 }

// `side` is the neighbours on the right, less those on the left.
struct Senses { crowd: f32, core: f32, side: f32 }

// Cells begin where the soup is a little thicker.
fn found() -> Agent {
    let position = random_position();
    let drift = 3.0 * direction_at(TAU * noise(position / 30.0));
    return Agent(position + drift, random_direction(), 0.0, 0.0);
}

fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
    senses.crowd += 1.0;
    senses.core += f32(length(offset) < 1.3);
    senses.side += sign(me.heading.x * offset.y - me.heading.y * offset.x);
}

// The one rule.
fn act(me: ptr<function, Agent>, senses: Senses) {
    let turn = params.alpha + params.beta * senses.crowd * sign(senses.side);
    me.heading = unit(rotate(me.heading, radians(turn)));
    me.position += params.speed * me.heading;
    me.crowd = senses.crowd;
    me.core = senses.core;
}

// The colours are those of the paper, where spores are magenta.
fn look(me: Agent) -> Look {
    let free = mix(vec3f(0.01, 0.07, 0.04), vec3f(0.16, 0.11, 0.03), smoothstep(11, 15, me.crowd));
    let cell = mix(vec3f(0.03, 0.25, 0.9), vec3f(0.9, 0.6, 0.05), smoothstep(28, 38, me.crowd));
    let colour = select(select(free, cell, bound(me)), vec3f(0.8, 0.05, 0.5), me.core > 15.0);
    return glowing(sized(disc(colour), 0.6), 0.5 * f32(bound(me)));
}

/// The share of the particles that are part of a cell or a spore. @mean
fn bound(me: Agent) -> bool { return me.crowd > 15.0; }
