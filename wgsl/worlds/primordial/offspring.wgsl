// Turns the copies that compaction left in the children's slots into children. The parent pays.

#import common/space
#import engine/parents
#import worlds/primordial/rules

var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> genomes: array<Genes>;
var<storage, read_write> identities: array<Identity>;
var<storage, read_write> lineages: array<Lineage>;

fn mutated(gene: f32, mutable_gene: u32) -> f32 {
    let mutates = random_unit() < params.mutation.rate;
    let shifted = clamp(gene + params.mutation.strength * random_signed(), MIN_GENE, 1.0);
    return select(gene, shifted, mutates && mutable_gene == 1u);
}

fn give_birth(slot: u32, id: vec2u) {
    seed_random(id, PURPOSE_CHILD);
    let size = params.reproduction.child_size;
    let offset = (2.0 * random_in_square() - 1.0) * params.reproduction.spread;
    bodies[slot].position = onto_torus(bodies[slot].position + offset);
    bodies[slot].size = size;
    motions[slot] = Motion(vec2f(), size * params.reproduction.child_energy_per_size, 0.0);
    let genes = genomes[slot];
    genomes[slot] = Genes(
        mutated(genes.speed, params.mutation.speed),
        mutated(genes.aggression, params.mutation.aggression),
        mutated(genes.efficiency, params.mutation.efficiency),
        mutated(genes.perception, params.mutation.perception),
    );
    identities[slot] = Identity(id, identities[slot].id);
    lineages[slot].generation += 1u;
    lineages[slot].kills = 0u;
}

fn bear(agent: u32, parent: Placement) {
    let energy = motions[parent.slot].energy * params.reproduction.energy_kept;
    motions[parent.slot].energy = energy;
    bodies[parent.slot].size = size_for(energy);
    for (var child = 0u; child < parent.children; child++) {
        give_birth(child_slot(parent, child), child_id(parent, child));
    }
}
