// Food, energy, health, age, hunger, fear, breath and the memory of the last meal, and who dies.

#import common/fate
#import engine/each_live
#import worlds/island/feed

var<storage> signals: array<Signal>;
var<storage> encounters: array<Encounter>;
var<storage> physiques: array<Physique>;
var<storage> natures: array<Nature>;
var<storage> handles: array<Handle>;
var<storage, read_write> vitals: array<Vitals>;
var<storage, read_write> minds: array<Mind>;
var<storage, read_write> lineages: array<Lineage>;
var<storage, read_write> meals: array<Meal>;
// A cause of death, or ALIVE.
var<storage, read_write> verdicts: array<u32>;

// Energy per second that an animal spends on staying alive.
fn upkeep(species: u32, physique: Physique, nature: Nature, state: u32) -> f32 {
    let cost = params.upkeep;
    let genes = cost.frame + cost.size * physique.size + cost.speed * physique.speed + cost.sense * physique.sense
        + cost.aggression * nature.aggression + cost.fertility * nature.fertility;
    return kinds.burn[species] * cost.base * (cost.idle_metabolism + physique.metabolism) * genes * select(1.0, cost.rest, state == STATE_REST);
}

fn next_sprint(mind: Mind, has_killed: bool) -> f32 {
    if has_killed {
        return -params.hunting.digestion;
    }
    if mind.state == STATE_PURSUE {
        let sprint = mind.sprint + STEP_SECONDS;
        return select(sprint, -params.hunting.recovery, sprint >= params.hunting.sprint);
    }
    return mind.sprint - clamp(mind.sprint, -STEP_SECONDS, STEP_SECONDS);
}

fn update(agent: u32) {
    let own = signals[agent];
    let species = species_of(own);
    let physique = physiques[agent];
    let nature = natures[agent];
    let meal = encounters[agent].meal + graze(agent, species, nature, encounters[agent].plot);
    let wound = encounters[agent].wound;
    let has_killed = meal > 0.0 && species == SPECIES_STALKER;
    var life = vitals[agent];
    let mind = minds[agent];

    let gain = meal * (params.feeding.digestion + params.feeding.digestion_gain * physique.metabolism);
    let burn = upkeep(species, physique, nature, mind.state) * STEP_SECONDS;
    life.energy = clamp(life.energy + gain - burn, 0.0, kinds.max_energy[species]);
    life.health = saturate(life.health + select(params.body.healing * STEP_SECONDS, -wound, wound > 0.0));
    life.age += STEP_SECONDS;
    life.cooldown = max(life.cooldown - STEP_SECONDS, 0.0);
    vitals[agent] = life;

    minds[agent].hunger = saturate(mix(mind.hunger, hunger_at(species, life.energy), STEP_SECONDS / params.drives.hunger_lag));
    let fear = select(max(mind.fear - STEP_SECONDS / params.drives.fear_span, 0.0), 1.0, wound > 0.0);
    let sprint = next_sprint(mind, has_killed);
    if fear != mind.fear || sprint != mind.sprint {
        minds[agent].fear = fear;
        minds[agent].sprint = sprint;
    }

    if meal > 0.0 {
        meals[handles[agent].entry] = Meal(own.place.x, own.place.y);
        if has_killed {
            lineages[handles[agent].entry].kills += 1u;
        }
    }
    verdicts[agent] = cause_of_death(own, life, wound);
}

fn cause_of_death(own: Signal, life: Vitals, wound: f32) -> u32 {
    if life.health <= 0.0 && wound > 0.0 {
        return DEATH_EATEN;
    }
    if life.energy <= 0.0 {
        return DEATH_STARVATION;
    }
    return select(ALIVE, DEATH_OLD_AGE, has(own, OLD));
}
