// Drops a founder of one species under the brush.

#import worlds/island/newcomer

var<uniform> brush: Brush;

fn init_agent(slot: u32, id: vec2u) {
    seed_random(id, PURPOSE_FOUNDER);
    let place = clamp(brush.position + brush.radius * random_in_disc(), world.corner, -world.corner);
    arrive(slot, id, brush.choice % 3u, place);
}
