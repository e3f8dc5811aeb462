// What several of Primordial's stages share.

#import common/math

var<uniform> params: Params;

const PURPOSE_FOUNDER = 1u;
const PURPOSE_PELLET = 2u;
const PURPOSE_OASIS = 3u;
const PURPOSE_CHILD = 4u;
const PURPOSE_ROT = 5u;

// A death, which the picture shows for a moment.
struct Burst {
    position: vec2f,
    step: u32,
    // From bit 0: species (8 bits), cause (8), and size in sixteenths of a pixel (16).
    victim: u32,
}

fn size_for(energy: f32) -> f32 {
    return min(sqrt(max(energy, 0.0)) * params.body.size_per_root_energy, params.body.max_size);
}

// How far an organism sees prey and threats.
fn sight(genes: Genes) -> f32 {
    return reach() * mix(params.genes.least_sight, 1.0, genes.perception);
}

fn reach() -> f32 {
    return select(params.senses.reach, params.senses.food_chain_reach, params.predation.food_chain == 1u);
}
