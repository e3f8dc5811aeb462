// Shows the user's `meet` each neighbour within reach.

#import engine/neighbours
#import world_file/rules

alias Candidate = Column0;

var<private> seeker: user_Agent;
var<private> reach_squared: f32;
var<private> sensed: Sensed;
var<private> met_slot: u32;

fn sense(agent: u32) {
    begin_rule(agent, IN_MEET);
    seeker = load_me(agent);
    let reach = call_reach(seeker);
    reach_squared = reach * reach;
    let weight = visit_neighbours(agent, lifted(seeker.position), reach);
    var senses = sensed;
    weigh(&senses, weight);
    if own_fault() != 0u {
        report(IN_MEET, own_fault(), own_id());
    }
    after_meeting(agent, seeker, senses);
}

fn candidate_at(slot: u32) -> Column0 {
    return column_0[slot];
}

fn meet(slot: u32, first: Column0) {
    let offset = offset_between(seeker.position, first.position);
    if (dot(offset, offset) < reach_squared) & (slot != own_slot) & !is_filler {
        var senses = sensed;
        met_slot = slot;
        call_meet(seeker, load_other(slot, first), offset, &senses);
        sensed = senses;
    }
}
