// A world without land: the twins of what `terrain.wgsl` and `on_land.wgsl` offer.

#import common/random
#import common/space

fn scattered_place() -> vec2f {
    return random_in_square() * grid.size.xy;
}

fn founder_species(id: vec2u, position: vec2f) -> u32 {
    return id.x;
}

fn is_barred(position: vec2f) -> bool {
    return false;
}

fn meet_land(agent: u32, position: vec2f, velocity: vec2f, pace: f32) -> vec2f {
    return velocity;
}

fn climate_upkeep(agent: u32) -> f32 {
    return 0.0;
}

fn draw_warmth(slot: u32, position: vec2f) {}

fn mutate_warmth(slot: u32) {}
