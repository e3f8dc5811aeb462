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
    let health = select(SUSCEPTIBLE, INFECTED, id() < params.first_cases);
    let radius = select(random_between(0.93, 1), 0.03, health == INFECTED);
    return Agent(random_position(), radius * random_direction(), vec2f(), health);
}

fn meet_link(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
    if other.health == INFECTED && chance(params.transmission) { *senses = Senses(other.place); }
}

fn act(me: ptr<function, Agent>, senses: Senses) {
    if me.health == INFECTED { me.health = RECOVERED; }
    if me.health == SUSCEPTIBLE && any(senses.stem != vec2f()) {
        let place = 0.91 * senses.stem + 0.08 * unit(senses.stem) + 0.025 * random_direction();
        *me = Agent(me.position, place, senses.stem, INFECTED);
    }
    me.position = mix(me.position, 0.48 * world_size() * me.place, 0.02);
}

fn tint(me: Agent) -> vec3f { return select(vec3f(0.1, 0.3, 0.5), ramp(1.1 - length(me.place)), me.health != SUSCEPTIBLE); }
fn look(me: Agent) -> Look { return sized(disc(tint(me)), 0.2); }

// Only the links that it has passed along are drawn.
fn look_link(a: Agent, b: Agent) -> Look {
    return sized(line(0.5 * tint(a)), 0.04 * f32(all(a.stem == b.place) || all(b.stem == a.place)));
}

/// The share of all who have caught it. @mean
fn reached(me: Agent) -> bool { return me.health != SUSCEPTIBLE; }
