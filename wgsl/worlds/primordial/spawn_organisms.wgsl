// Scatters founders. Their ages and energies are staggered, or all would die at once.

#import worlds/primordial/newcomer

fn init_agent(slot: u32, id: vec2u) {
    seed_random(id, PURPOSE_FOUNDER);
    let position = random_in_square() * grid.size.xy;
    let energy = random_between(params.founders.min_energy, params.founders.max_energy);
    arrive(slot, id.x, position, energy, random_unit() * params.body.lifespan);
}
