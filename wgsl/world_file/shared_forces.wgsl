// The twin of `forces.wgsl` for a CPU, where `meet` only adds to a few senses. It runs for every
// candidate and four agents, and the result is kept for those in reach.

#import engine/shared_walk
#import world_file/rules
#import world_file/seeking

alias Candidate = Column0;

struct Seeker {
    slot: u32,
    agent: user_Agent,
    reach: f32,
    reach_squared: f32,
    senses: Sensed,
    misdeed: u32,
    suspect: u32,
}

// Every index is a constant, so that they stay in registers.
var<private> four: array<Seeker, 4>;

fn push(last: Seeker) {
    four = array(four[1], four[2], four[3], last);
}

fn sphere_of(seeker: Seeker) -> vec4f {
    return vec4f(lifted(seeker.agent.position), seeker.reach);
}

fn sense(first: u32) {
    for (var slot = first; slot < first + 4u; slot++) {
        begin_rule(min(slot, counts.live - 1u), IN_MEET);
        let agent = load_me(own_slot);
        let reach = reach_of(agent);
        push(Seeker(own_slot, agent, reach, reach * reach, Sensed(), misdeed, select(IN_MEET, IN_REACH, misdeed != 0u)));
    }
    four[0].senses = rehearsed(four[0].agent);
    var weights = visit_for_four(first, mat4x4f(sphere_of(four[0]), sphere_of(four[1]), sphere_of(four[2]), sphere_of(four[3])));
    for (var slot = first; slot < min(first + 4u, counts.live); slot++) {
        begin_rule(slot, IN_MEET);
        own_fate = 0u;
        var senses = four[0].senses;
        weigh(&senses, weights.x);
        if four[0].misdeed != 0u {
            report(four[0].suspect, four[0].misdeed, own_id());
        }
        after_meeting(slot, four[0].agent, senses);
        push(four[3]);
        weights = weights.yzww;
    }
    end_rules();
}

fn candidate_at(slot: u32) -> Column0 {
    return column_0[slot];
}

fn having_met(before: Seeker, is_for_it: bool, slot: u32, other: user_Agent) -> Seeker {
    var seeker = before;
    let offset = offset_between(seeker.agent.position, other.position);
    let is_met = (squared_length(offset) < seeker.reach_squared) & (slot != seeker.slot) & is_for_it & !is_filler;
    var senses = seeker.senses;
    own_slot = seeker.slot;
    misdeed = seeker.misdeed;
    call_meet(seeker.agent, other, offset, &senses);
    seeker.senses = chosen(seeker.senses, senses, is_met);
    seeker.misdeed = select(seeker.misdeed, misdeed, is_met);
    return seeker;
}

fn meet(slot: u32, first: Column0) {
    var other = load_other(slot, first);
    other.position = first.position;
    four[0] = having_met(four[0], is_walking.x, slot, other);
    four[1] = having_met(four[1], is_walking.y, slot, other);
    four[2] = having_met(four[2], is_walking.z, slot, other);
    four[3] = having_met(four[3], is_walking.w, slot, other);
}
