//! A disease runs through a network, in which each case may pass it along each link for one step.
//! The cases gather into the outbreak's family tree, and those who were spared stand round it.
//! @space(160, 100) @centred @founders(count) @links(count * degree / 2)

struct Params {
    /// The number of people. @default(5000) @range(0, 10000000)
    count: u32,
    /// The mean number of links that a person has. @default(5) @range(0, 100)
    degree: f32,
    /// The chance that a case passes it along one link. @default(0.4) @range(0, 1)
    transmission: f32,
    /// So many are infected at first, from id 0. @default(10) @range(0, 10000) @restart
    first_cases: u32,
}

// Only the picture needs `place`, in the tree, and `stem`, which is the place of the case's source.
struct Agent {
    position: vec2f, place: vec2f, stem: vec2f,
    /// @choices(susceptible, infected, recovered)
    health: u32,
}

// The place of one who has passed it on to me, or else zero.
struct Senses { stem: vec2f }

fn found() -> Agent {
    let place = select(0.97, 0.04, id() < params.first_cases) * random_direction();
    return Agent(random_position(), place, vec2f(), u32(id() < params.first_cases));
}

fn meet_link(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
    if other.health == INFECTED && chance(params.transmission) { *senses = Senses(other.place); }
}

fn act(me: ptr<function, Agent>, senses: Senses) {
    me.position = mix(me.position, 0.49 * world_size() * me.place, 0.02);
    if me.health == INFECTED { me.health = RECOVERED; }
    if me.health == RECOVERED || all(senses.stem == vec2f()) { return; }
    // A new case stands a little further out than its source.
    let place = 0.86 * senses.stem + 0.12 * unit(senses.stem) + 0.055 * random_direction();
    *me = Agent(me.position, place, senses.stem, INFECTED);
}

fn look(me: Agent) -> Look { return sized(disc(ramp(1.15 - length(me.place))), 0.2); }

// Only the links that it has passed along are drawn.
fn look_link(a: Agent, b: Agent) -> Look {
    return sized(line(ramp(0.7) / 2), f32(all(a.stem == b.place) || all(b.stem == a.place)) / 40);
}

/// The share of all who have caught it. @mean
fn reached(me: Agent) -> bool { return me.health != SUSCEPTIBLE; }
