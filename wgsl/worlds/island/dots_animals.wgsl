// Every animal, for the pointer.

#import worlds/island/animal_dot
#import worlds/island/rules

var<uniform> now: Now;

fn dot_of(agent: u32) -> Dot {
    return animal_dot(agent);
}

fn sense_radius(agent: u32) -> f32 {
    return sight_of(physiques[agent], natures[agent], now.daylight);
}
