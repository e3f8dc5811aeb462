//! Links under births and deaths. All that matters follows from ids and the step, so that
//! `measure/stress/links.rs` can do the same on the CPU.
//!
//! @space(100, 100) @wrap @density(1) @reach(0.5) @links(20_000) @deaths(chance)

struct Params {
    /// The ids that the agents choose among.
    /// @default(1) @range(1, 100_000_000)
    ids: u32,
}

struct Agent {
    position: vec2f,
    coins: i32,
    checksum: u32,
}

struct Link {
    age: u32,
}

struct Senses {
    checksum: u32,
    links: i32,
    youngest: Agent,
}

fn roll(id: u32, purpose: u32, sides: u32) -> u32 {
    var bits = id * 0x9e3779b9u + 16u * step_number() + purpose;
    bits = (bits ^ (bits >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return (bits ^ (bits >> 16u)) % sides;
}

fn found() -> Agent {
    return Agent(random_position(), 0, 0);
}

// Some of these repeat, and some join an agent to itself.
fn found_link(link: ptr<function, Link>, number: u32) {
    let first = roll(number, 0, population());
    join(agent_with_id(first), agent_with_id(first + roll(number, 1, 20)));
    link.age = first % 7;
}

fn update_link(link: ptr<function, Link>, a: Agent, b: Agent) {
    link.age += 1;
    if roll(id_of(a) + id_of(b), 2, 50) == 0 { unlink(); }
}

// With it the agents are sorted, and change slots in every step.
fn meet() {}

fn meet_link(me: Agent, other: Agent, link: Link, offset: vec2f, senses: ptr<function, Senses>) {
    senses.checksum += id_of(other) * link.age + other.checksum + u32(is_source());
    senses.links += 1;
    if is_nobody(senses.youngest) || id_of(other) > id_of(senses.youngest) {
        senses.youngest = other;
    }
    send_coins(other, 1);
    if roll(id() + 7 * id_of(other), 3, 100) == 0 { unlink(); }
}

fn act(me: ptr<function, Agent>, senses: Senses) {
    me.position += random_direction();
    me.checksum = senses.checksum + degree();
    me.coins -= senses.links;
    if roll(id(), 4, 2) == 0 { link_to(agent_with_id(roll(id(), 5, params.ids))); }
    // Pairs ask for each other, and agent 0 becomes a hub.
    if roll(id() / 2, 6, 8) == 0 { link_to(agent_with_id(id() ^ 1)); }
    if roll(id(), 7, params.ids) < 300 { link_to(agent_with_id(0)); }
    if roll(id(), 8, 10) < 2 { unlink_from(senses.youngest); }
    if roll(id(), 8, 10) == 1 { link_to(senses.youngest); }
    if id() > 0 && roll(id(), 9, 12) == 0 { die(CHANCE); }
    // Now the births outnumber the deaths, and now the deaths the births.
    if roll(id(), 10, select(30u, 3u, step_number() % 6 == 0)) == 0 { breed(1); }
}

fn settle(me: ptr<function, Agent>, outcome: Outcome) {
    me.coins += outcome.received.coins;
}

fn born(child: ptr<function, Agent>) {
    link_to_parent();
    link_to(agent_with_id(roll(id(), 11, params.ids)));
}
