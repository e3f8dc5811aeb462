// An animal without parents.

#import worlds/island/genome
#import worlds/island/surface

// Ages, energies and cooldowns are staggered, or all would breed and die at once.
fn arrive(slot: u32, id: vec2u, species: u32, place: vec2f) {
    seed_random(id, PURPOSE_FOUNDER_GENES);
    let physique = founder_physique(species);
    let nature = founder_nature(species);
    let energy = kinds.max_energy[species] * min(random_between(params.founders.min_energy, 1.0), 1.0);
    let age = random_unit() * params.founders.max_age * lifespan(species, physique, nature, luck_of(id));
    bodies[slot] = Body(standing_at(island_at(place), place, 0.0), species);
    motions[slot] = Motion(random_unit() - 0.5, 0.0, place.x, place.y);
    vitals[slot] = Vitals(energy, 1.0, age, random_unit() * cooldown(species, nature));
    minds[slot] = Mind(STATE_REST, hunger_at(species, energy), 0.0, 0.0);
    physiques[slot] = physique;
    natures[slot] = nature;
    meals[handles[slot].entry] = Meal(world.corner.x, world.corner.y);
}
