// Scatters founders. Their ages and energies are staggered, or all would die at once.

#import worlds/primordial/newcomer

fn init_agent(slot: u32, id: vec2u) {
    seed_random(id, PURPOSE_FOUNDER);
    let position = scattered_place();
    let energy = random_between(params.founders.min_energy, params.founders.max_energy);
    arrive(slot, founder_species(id, position), position, energy, random_unit() * params.body.lifespan);
}
