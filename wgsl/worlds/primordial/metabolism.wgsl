// Settles the claims, pays the upkeep, and marks deaths and births.

#import common/claims
#import common/fate
#import engine/each_live
#import worlds/primordial/rules

var<storage> genomes: array<Genes>;
var<storage> senses: array<Senses>;
var<storage> prey_claims: array<u32>;
var<storage> pellet_claims: array<u32>;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> lineages: array<Lineage>;
var<storage, read_write> marks: array<u32>;

// Energy per second that an organism spends on staying alive.
fn upkeep(genes: Genes, kin: f32) -> f32 {
    return params.upkeep.base * (params.genes.wastefulness - params.genes.efficiency_gain * genes.efficiency)
        + params.upkeep.crowding * kin
        + params.upkeep.speed * genes.speed * genes.speed
        + params.upkeep.aggression * genes.aggression * genes.aggression
        + params.upkeep.perception * genes.perception * genes.perception;
}

fn update(agent: u32) {
    // The eaten write nothing else, so their eaters can read their size.
    if prey_claims[agent] != UNCLAIMED {
        marks[agent] = mark(DEATH_EATEN, 0u);
        return;
    }
    let sensed = senses[agent];
    var motion = motions[agent];
    if sensed.pellet != NO_TARGET && pellet_claims[sensed.pellet] == claim_key(agent) {
        motion.energy += params.food.energy;
    }
    if sensed.prey != NO_TARGET && prey_claims[sensed.prey] == claim_key(agent) {
        motion.energy += bodies[sensed.prey].size * params.predation.eat_gain;
        lineages[agent].kills += 1u;
    }
    motion.energy -= upkeep(genomes[agent], sensed.kin) * STEP_SECONDS;
    motion.age += STEP_SECONDS;
    motions[agent].energy = motion.energy;
    motions[agent].age = motion.age;
    let size = size_for(motion.energy);
    bodies[agent].size = size;

    let breeding = params.reproduction;
    if motion.energy <= 0.0 {
        marks[agent] = mark(DEATH_STARVATION, 0u);
    } else if motion.age > params.body.lifespan {
        marks[agent] = mark(DEATH_OLD_AGE, 0u);
    } else {
        let breeds = size >= breeding.size && motion.energy > breeding.size * breeding.energy_per_size;
        marks[agent] = mark(ALIVE, select(0u, breeding.offspring, breeds));
    }
}
