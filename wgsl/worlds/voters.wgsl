//! Holme and Newman's voters. One who disagrees with a partner adopts that opinion, or moves the
//! link to someone who agrees. Much rewiring splits the network into many small groups.
//! @space(130, 100) @founders(count) @links(2 * count) @reach(4)

struct Params {
    /// The number of voters. @default(2000) @range(0, 10000000)
    count: u32,
    /// The number of opinions at first. @default(200) @range(1, 1000) @restart
    opinions: u32,
    /// The chance to move a link, and not to give in. @default(0.5) @range(0, 1)
    rewiring: f32,
}

struct Agent { position: vec2f, opinion: u32 }
struct Senses { push: vec2f, partner: Agent, links: u32 }

fn found() -> Agent { return Agent(random_position(), random_below(params.opinions)); }

// Only for the picture: neighbours push each other away, and links pull.
fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
    senses.push -= 0.04 * (4 - length(offset)) * unit(offset);
}

// Each partner is as likely as the others to be the one that is kept.
fn meet_link(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
    senses.push += offset * select(0.001, 0.15, other.opinion == me.opinion);
    senses.links += 1;
    if random_below(senses.links) == 0 { senses.partner = other; }
}

// Only one in ten acts in a step, so that two partners seldom act at once.
fn act(me: ptr<function, Agent>, senses: Senses) {
    me.position += senses.push / max(1, length(senses.push));
    if senses.links == 0 || senses.partner.opinion == me.opinion || chance(0.9) { return; }
    if !chance(params.rewiring) { me.opinion = senses.partner.opinion; }
    // One who has not given in looks for a stranger of the same mind.
    for (var draw = 0; draw < 2000 && me.opinion != senses.partner.opinion; draw++) {
        let other = random_agent();
        if other.opinion != me.opinion || id_of(other) == id() || is_linked_to(other) { continue; }
        unlink_from(senses.partner);
        link_to(other);
        return;
    }
}

fn tint(me: Agent) -> vec3f { return 0.7 * hue(0.618 * f32(me.opinion)) + 0.04; }
fn look(me: Agent) -> Look { return sized(disc(tint(me)), 0.4); }
fn look_link(a: Agent, b: Agent) -> Look {
    return sized(line(0.5 * tint(a)), select(0.001, 0.08, a.opinion == b.opinion));
}

/// The links whose ends disagree. @count
fn quarrels(a: Agent, b: Agent) -> bool { return a.opinion != b.opinion; }

fn update_globals(all: Measures) { if all.quarrels == 0 { stop(); } }
