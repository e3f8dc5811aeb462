// Records each death in a ring, over the oldest. The picture works out where a burst's particles
// are from its age, so nothing has to move them.

#import common/fate
#import common/launch
#import common/ledger
#import common/placement
#import worlds/primordial/rules

var<uniform> ring: BurstRing;
var<storage> bodies: array<Body>;
var<storage> marks: array<u32>;
var<storage, read_write> bursts: array<Burst>;

// The low word of the total, this step's deaths included.
fn deaths_so_far() -> u32 {
    var deaths = 0u;
    for (var cause = DEATH_EATEN; cause <= DEATH_OLD_AGE; cause++) {
        deaths += atomicLoad(&ledger[2u * (TOTAL_DEATHS + cause)]);
    }
    return deaths;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let agent = item_index(group, lane);
    if agent >= roster.previous || cause_in(marks[agent]) == ALIVE {
        return;
    }
    let rank = agent - placement_of(agent).slot;
    if rank < ring.length {
        let body = bodies[agent];
        let victim = body.species | (cause_in(marks[agent]) << 8u) | (u32(body.size * 16.0) << 16u);
        // The length is a power of two, so the count may wrap.
        bursts[(deaths_so_far() - 1u - rank) % ring.length] = Burst(body.position, clock.step.x, victim);
    }
}
