// An organism without a parent.

#import common/random
#import common/space
#import engine/newcomers
#import worlds/primordial/rules

var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> genomes: array<Genes>;
var<storage, read_write> identities: array<Identity>;
var<storage, read_write> lineages: array<Lineage>;

fn founder_gene() -> f32 {
    return random_between(params.founders.min_gene, params.founders.max_gene);
}

fn arrive(slot: u32, id: vec2u, species: u32, position: vec2f, energy: f32, age: f32) {
    bodies[slot] = Body(onto_torus(position), size_for(energy), species % params.founders.species);
    motions[slot] = Motion(vec2f(), energy, age);
    genomes[slot] = Genes(founder_gene(), founder_gene(), founder_gene(), founder_gene());
    identities[slot] = Identity(id, NOBODY);
    lineages[slot] = Lineage(id, 0u, 0u);
}
