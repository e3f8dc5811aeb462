// An organism without a parent.

#import common/random
#import common/space
#import worlds/primordial/rules

fn founder_gene() -> f32 {
    return random_between(params.founders.min_gene, params.founders.max_gene);
}

fn arrive(slot: u32, species: u32, position: vec2f, energy: f32, age: f32) {
    bodies[slot] = Body(onto_torus(position), size_for(energy), species % params.founders.species);
    motions[slot] = Motion(vec2f(), energy, age);
    genomes[slot] = Genes(founder_gene(), founder_gene(), founder_gene(), founder_gene());
    draw_warmth(slot, bodies[slot].position);
}
