// Drops young, well-fed founders of one species under the brush.

#import worlds/primordial/newcomer

var<uniform> brush: Brush;

fn init_agent(slot: u32, id: vec2u) {
    seed_random(id, PURPOSE_FOUNDER);
    arrive(slot, brush.choice, brush.position + brush.radius * random_in_disc(), params.founders.max_energy, 0.0);
}
