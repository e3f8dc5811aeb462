// Gives each child its genes and its ancestry. It starts as a copy of the pair's leader.

#import engine/parents
#import worlds/island/genome

var<storage> encounters: array<Encounter>;
var<storage, read_write> physiques: array<Physique>;
var<storage, read_write> natures: array<Nature>;
var<storage, read_write> histories: array<History>;
var<storage, read_write> identities: array<Identity>;
var<storage, read_write> lineages: array<Lineage>;

fn physique_genes(slot: u32) -> vec4f {
    let genes = physiques[slot];
    return vec4f(genes.size, genes.speed, genes.sense, genes.metabolism);
}

fn nature_genes(slot: u32) -> vec4f {
    let genes = natures[slot];
    return vec4f(genes.armor, genes.aggression, genes.fertility, genes.nocturnal);
}

// Each gene comes from either parent, with Gaussian noise.
fn crossed(first: vec4f, second: vec4f) -> vec4f {
    let from_second = (vec4u(random_bits()) & vec4u(1u, 2u, 4u, 8u)) != vec4u();
    return saturate(select(first, second, from_second) + params.mating.mutation * random_normals());
}

fn bear(agent: u32, leader: Placement) {
    let first = leader.slot;
    let second = placement_of(encounters[agent].claimed).slot;
    let child = child_slot(leader, 0u);
    let id = child_id(leader, 0u);
    seed_random(id, PURPOSE_CHILD);
    physiques[child] = physique_from(crossed(physique_genes(first), physique_genes(second)));
    natures[child] = nature_from(crossed(nature_genes(first), nature_genes(second)));
    histories[child].generation = max(histories[first].generation, histories[second].generation) + 1u;
    histories[child].kills = 0u;
    identities[child] = Identity(id, identities[first].id);
    lineages[child].second_parent = identities[second].id;
}
