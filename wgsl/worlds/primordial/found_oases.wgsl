#import common/random
#import common/space
#import worlds/primordial/rules

fn init_agent(slot: u32, id: vec2u) {
    seed_random(id, PURPOSE_OASIS);
    let position = onto_torus(random_in_square() * grid.size.xy);
    oases[slot] = Oasis(position, random_between(params.oases.min_radius, params.oases.max_radius));
}
