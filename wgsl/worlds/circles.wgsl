//! Points in 3D that push and pull each other into hollow shells. Each ball pushes away those that
//! are near and pulls in those a little farther. Blue ones have few neighbours and amber ones many.
//! It is the standard benchmark for neighbour search.
//! @space(width, width, width) @centred @open @density(1) @reach(radius)

struct Params {
    /// The side of the cube, which holds one agent per unit of volume. `population` replaces it
    /// with its own cube root. @default(40) @range(1, 512)
    width: f32,
    /// Agents interact within this distance. @default(2) @range(0.01, 512)
    radius: f32,
    /// The farthest that one neighbour can move an agent in a step. @default(0.05) @range(0, 1)
    strength: f32,
}

struct Agent { position: vec3f, neighbours: u32 }

struct Senses {
    /// @sum
    pull: vec3f,
    /// @sum
    count: u32,
}

fn found() -> Agent { return Agent(random_position(), 0); }

// sin(-2 * 3.141 * u) / u for s = u * u in [0, 1], which needs neither a sine nor a root.
// Times u it is within 1e-5 of the sine.
fn wave(s: f32) -> f32 {
    var sum = 0.3824682;
    sum = fma(sum, s, -3.2847812);
    sum = fma(sum, s, 14.601112);
    sum = fma(sum, s, -41.751133);
    sum = fma(sum, s, 76.53546);
    sum = fma(sum, s, -81.51751);
    sum = fma(sum, s, 41.31755);
    return fma(sum, s, -6.2819843);
}

fn meet(me: Agent, other: Agent, offset: vec3f, senses: ptr<function, Senses>) {
    let squared = fma(offset.x, offset.x, fma(offset.y, offset.y, offset.z * offset.z));
    let pull = wave(squared * (1.0 / (params.radius * params.radius)));
    senses.pull = fma(offset, vec3f(pull), senses.pull);
    senses.count += u32(squared > 0.0);
}

fn act(me: ptr<function, Agent>, senses: Senses) {
    me.position += senses.pull * (params.strength / (params.radius * f32(max(senses.count, 1))));
    me.neighbours = senses.count;
}

fn look(me: Agent) -> Look {
    let usual = 4.0 / 3.0 * PI * params.radius * params.radius * params.radius;
    let crowding = smoothstep(0.6, 2.8, f32(me.neighbours) / usual);
    return sized(disc(mix(vec3f(0.04, 0.32, 1.0), vec3f(1.0, 0.55, 0.06), crowding)), 0.13);
}
