// Drops young, well-fed founders of one species under the brush.

#import common/launch
#import common/random
#import common/space
#import worlds/primordial/rules

var<uniform> roster: Roster;
var<uniform> brush: Brush;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> genomes: array<Genes>;
var<storage, read_write> identities: array<Identity>;
var<storage, read_write> lineages: array<Lineage>;

fn founder_gene() -> f32 {
    return random_between(params.founders.min_gene, params.founders.max_gene);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let newcomer = item_index(group, lane);
    let slot = roster.previous + newcomer;
    if slot >= roster.live {
        return;
    }
    let id = add_wide(roster.first_new_id, newcomer);
    seed_random(id, PURPOSE_FOUNDER);
    let position = onto_torus(brush.position + brush.radius * random_in_disc());
    let energy = params.founders.max_energy;
    bodies[slot] = Body(position, size_for(energy), brush.species % params.founders.species);
    motions[slot] = Motion(vec2f(), energy, 0.0);
    genomes[slot] = Genes(founder_gene(), founder_gene(), founder_gene(), founder_gene());
    identities[slot] = Identity(id, NOBODY);
    lineages[slot] = Lineage(id, 0u, 0u);
}
