#import common/random
#import render/dot
#import render/palette
#import worlds/primordial/rules

var<storage> bursts: array<Burst>;

const BURST_STEPS = 36.0;

fn progress_of(burst: Burst) -> f32 {
    return f32(clock.step.x - burst.step) / BURST_STEPS;
}

fn dot_of(item: u32) -> Dot {
    let burst = bursts[item];
    let cause = (burst.victim >> 8u) & 0xffu;
    let killed = cause == DEATH_EATEN;
    let radius = select(9.0, 18.0, killed) + f32(burst.victim >> 16u) / 16.0;
    let colour = vec4f(species_colour(burst.victim & 0xffu), select(0.6, 1.6, killed));
    let shows = cause != 0u && progress_of(burst) < 1.0 && radius > 2.0 * camera.pixel_size;
    return Dot(nearest_image(vec3f(burst.position, 0.0)), radius, colour, f32(shows));
}
