//! Barabási and Albert's growing network. Each newcomer links to one member, and prefers those that
//! have many links already. So a few become hubs, while two thirds keep their one link.
//! @space(160, 100) @centred @founders(count) @links(count)

struct Params {
    /// The members at the end. @default(6000) @range(0, 10000000)
    count: u32,
    /// The newcomers in a step, as a share of the members. @default(0.008) @range(0, 0.1)
    growth: f32,
}

// All wait unseen, and join in the order of their ids. A branch grows along `heading`.
struct Agent { position: vec2f, heading: vec2f }

fn found() -> Agent { return Agent(vec2f(), vec2f()); }

// The first two are linked. The other numbers only keep room for the links to come.
fn found_link(number: u32) { if number == 0 { join(agent_with_id(0), agent_with_id(1)); } }

fn act(me: ptr<function, Agent>) {
    if degree() > 0 || f32(id()) > 1 + (1 + params.growth) * f32(link_count()) { return; }
    // An end of a random link belongs to each member as often as that has links.
    let hub = random_link_end();
    link_to(hub);
    // Early members get long branches, since more will grow from them.
    me.heading = unit(0.8 * hub.heading + random_direction());
    me.position = hub.position + 0.2 * world_size() * me.heading * pow(f32(id()), -0.25);
}

fn update_globals() { if link_count() + 1 >= population() { stop(); } }

fn tint(links: u32) -> vec3f { return ramp(0.3 + log2(f32(links)) / 8); }
fn look(me: Agent) -> Look { return sized(disc(tint(degree())), 0.13 * sqrt(f32(degree()))); }
fn look_link(a: Agent, b: Agent) -> Look {
    return sized(line(0.6 * tint(degree_of(a))), 0.025 * sqrt(f32(degree_of(a))));
}

/// The share of all who have one link. @mean
fn with_one(me: Agent) -> bool { return degree() == 1; }

/// The same for two. @mean
fn with_two(me: Agent) -> bool { return degree() == 2; }
