// Energy, health, age, hunger, fear, breath and the memory of the last meal.

#import engine/each_live
#import worlds/island/rules

var<storage> signals: array<Signal>;
var<storage> encounters: array<Encounter>;
var<storage> physiques: array<Physique>;
var<storage> natures: array<Nature>;
var<storage, read_write> vitals: array<Vitals>;
var<storage, read_write> minds: array<Mind>;
var<storage, read_write> histories: array<History>;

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
    let meal = encounters[agent].meal;
    let wound = encounters[agent].wound;
    let has_killed = meal > 0.0 && species == SPECIES_STALKER;
    var life = vitals[agent];
    var mind = minds[agent];

    let gain = meal * (params.feeding.digestion + params.feeding.digestion_gain * physique.metabolism);
    let burn = upkeep(species, physique, natures[agent], mind.state) * STEP_SECONDS;
    life.energy = clamp(life.energy + gain - burn, 0.0, kinds.max_energy[species]);
    life.health = saturate(life.health + select(params.body.healing * STEP_SECONDS, -wound, wound > 0.0));
    life.age += STEP_SECONDS;
    life.cooldown = max(life.cooldown - STEP_SECONDS, 0.0);
    vitals[agent] = life;

    mind.hunger = saturate(mix(mind.hunger, hunger_at(species, life.energy), STEP_SECONDS / params.drives.hunger_lag));
    mind.fear = select(max(mind.fear - STEP_SECONDS / params.drives.fear_span, 0.0), 1.0, wound > 0.0);
    mind.sprint = next_sprint(mind, has_killed);
    minds[agent] = mind;

    if meal > 0.0 {
        histories[agent].meal_x = own.place.x;
        histories[agent].meal_z = own.place.y;
        histories[agent].kills += u32(has_killed);
    }
}
