// Settles the claims, pays the upkeep, and decides deaths and births.

#import engine/each_live
#import engine/fates
#import worlds/primordial/findings
#import worlds/primordial/rules

var<storage> findings: array<vec2u>;
var<storage> prey_claims: array<u32>;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;

// Returns the cause of death, if any.
fn live(agent: u32, children: ptr<function, u32>) -> u32 {
    // The eaten write nothing, so their eaters can read their size.
    if prey_claims[agent] != UNCLAIMED {
        return DEATH_EATEN;
    }
    let met = unpacked_contacts(findings[contacts_index(agent)]);
    var energy = motions[agent].energy;
    if met.has_pellet {
        energy += params.food.energy;
    }
    if met.prey != NO_TARGET && prey_claims[met.prey] == claim_key(agent) {
        energy += bodies[met.prey].size * params.predation.eat_gain;
    }
    energy -= (met.upkeep + climate_upkeep(agent)) * STEP_SECONDS;
    let age = motions[agent].age + STEP_SECONDS;
    let size = size_for(energy);
    motions[agent].energy = energy;
    motions[agent].age = age;
    bodies[agent].size = size;

    let cause = select(select(ALIVE, DEATH_OLD_AGE, age > params.body.lifespan), DEATH_STARVATION, energy <= 0.0);
    let breeding = params.reproduction;
    let breeds = size >= breeding.size && energy > breeding.size * breeding.energy_per_size;
    *children = select(0u, breeding.offspring, breeds && cause == ALIVE);
    return cause;
}

fn update(agent: u32) {
    var children = 0u;
    let cause = live(agent, &children);
    set_fate(agent, cause, children);
}
