// Shows the user's `meet` each neighbour within reach.

#import engine/neighbours
#import world_file/rules
#import world_file/seeking

struct Candidate {
    first: Column0,
    offset: Place,
    squared: f32,
}

const IS_CHEAP = BATCH > 1u && MEET_IS_PLAIN && !HAS_LOOPS;

var<private> seeker: user_Agent;
var<private> reach_squared: f32;
var<private> sensed: Sensed;
var<private> met_slot: u32;

fn sense(agent: u32) {
    begin_rule(agent, IN_MEET);
    seeker = load_me(agent);
    let reach = reach_of(seeker);
    let suspect = select(IN_MEET, IN_REACH, own_fault() != 0u);
    reach_squared = reach * reach;
    if IS_CHEAP {
        sensed = rehearsed(seeker);
    }
    let weight = visit_neighbours(agent, lifted(seeker.position), reach);
    var senses = sensed;
    weigh(&senses, weight);
    if own_fault() != 0u {
        report(suspect, own_fault(), own_id());
    }
    after_meeting(agent, seeker, senses);
    end_rules();
}

// The distance is worked out here, before the first branch, so that a batch's loads overlap.
fn candidate_at(slot: u32) -> Candidate {
    let first = column_0[slot];
    let offset = offset_between(seeker.position, first.position);
    return Candidate(first, offset, squared_length(offset));
}

// For a CPU, which would often guess a branch wrong, a plain `meet` runs for every candidate and the
// result is kept for those in reach.
fn meet(slot: u32, candidate: Candidate) {
    let is_met = (candidate.squared < reach_squared) & (slot != own_slot) & !is_filler;
    var senses = sensed;
    if FOR_CPU && IS_CHEAP {
        let earlier_misdeed = misdeed;
        call_meet(seeker, load_other(slot, candidate.first), candidate.offset, &senses);
        sensed = chosen(sensed, senses, is_met);
        misdeed = select(earlier_misdeed, misdeed, is_met);
    } else if is_met {
        met_slot = slot;
        call_meet(seeker, load_other(slot, candidate.first), candidate.offset, &senses);
        sensed = senses;
    }
}
