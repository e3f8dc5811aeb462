//! An epidemic that spreads from a few first cases through a wandering crowd. Blue people are
//! susceptible, the glowing ones are infected, and the dim ones have recovered for good.
//! @space(width, width) @wrap @founders(count) @reach(radius)

struct Params {
    /// The number of people. @default(30000) @range(0, 10000000)
    count: u32,
    /// The side of the square. @default(150) @range(1, 10000)
    width: f32,
    /// The disease passes within this distance. @default(1) @range(0, 20)
    radius: f32,
    /// Distance per step. @default(0.03) @range(0, 1)
    speed: f32,
    /// The chance per step that one infected neighbour passes it on. @default(0.07) @range(0, 1)
    transmission: f32,
    /// The chance per step to recover. @default(0.015) @range(0, 1)
    recovery: f32,
    /// How many are infected at the start. @default(4) @range(0, 100000) @restart
    first_cases: u32,
}

struct Agent {
    position: vec2f,
    /// @unit(rad) @range(-PI, PI)
    heading: f32,
    /// @choices(susceptible, infected, recovered)
    state: u32,
}

struct Senses {
    /// @sum
    cases: f32,
}

fn found() -> Agent {
    let is_first_case = f32(id()) < f32(params.first_cases) * world_scale();
    let state = select(SUSCEPTIBLE, INFECTED, is_first_case);
    return Agent(random_position(), random_between(-PI, PI), state);
}

// Only the susceptible need to look around.
fn reach(me: Agent) -> f32 { return select(0.0, params.radius, me.state == SUSCEPTIBLE); }

fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
    senses.cases += f32(other.state == INFECTED);
}

fn act(me: ptr<function, Agent>, senses: Senses) {
    let escape = pow(max(1.0 - params.transmission, 1e-30), senses.cases);
    if me.state == INFECTED && chance(params.recovery) { me.state = RECOVERED; }
    if senses.cases > 0.0 && !chance(escape) { me.state = INFECTED; }
    me.heading = angle_of(direction_at(me.heading + 0.2 * random_normal()));
    me.position += params.speed * direction_at(me.heading);
}

fn look(me: Agent) -> Look {
    let colours = array(vec3f(0.04, 0.22, 0.55), vec3f(0.9, 0.2, 0.02), vec3f(0.1, 0.03, 0.07));
    return glowing(sized(disc(colours[me.state]), 0.3), f32(me.state == INFECTED));
}

/// @count @colour(blue)
fn susceptible(me: Agent) -> bool { return me.state == SUSCEPTIBLE; }
/// @count @colour(red)
fn infected(me: Agent) -> bool { return me.state == INFECTED; }
/// @count @colour(pink)
fn recovered(me: Agent) -> bool { return me.state == RECOVERED; }
