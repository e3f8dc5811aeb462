// The particles of a death, in the victim's colour. One quad holds them all: each lies in a sector
// of its own, so a fragment looks at only one.

#import common/random
#import render/palette
#import render/sprite
#import worlds/primordial/rules

var<storage> bursts: array<Burst>;

const BURST_STEPS = 36.0;
const PARTICLES = 11.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Sprite {
    let burst = bursts[index / 6u];
    let progress = f32(clock.step.x - burst.step) / BURST_STEPS;
    let cause = (burst.victim >> 8u) & 0xffu;
    let killed = cause == DEATH_EATEN;
    let radius = select(9.0, 18.0, killed) + f32(burst.victim >> 16u) / 16.0;
    let colour = vec4f(species_colour(burst.victim & 0xffu), select(0.45, 1.3, killed));
    var out = sprite(index, vec3f(burst.position, 0.0), radius, 1.0, colour);
    out.detail.y = progress;
    out.detail.z = f32(mix_bits(bitcast<u32>(burst.position.x)) >> 16u);
    if cause == 0u || progress >= 1.0 || out.detail.x < 2.0 {
        out.clip = OFF_SCREEN;
    }
    return out;
}

@fragment
fn fragment(in: Sprite) -> @location(0) vec4f {
    let left = 1.0 - in.detail.y;
    let spin = in.detail.z / 65536.0;
    let sector = floor(fract(atan2(in.offset.y, in.offset.x + TINY) / TAU - spin) * PARTICLES);
    let speed = 0.45 + 0.45 * unit_from_bits(mix_bits(u32(in.detail.z) * 16u + u32(sector)));
    // Damped flight: fast at first, then coming to rest.
    let particle = on_circle((sector + 0.5) / PARTICLES + spin) * speed * (1.0 - 0.85 * left * left * left);
    let pixels_outside = (distance(in.offset, particle) - 0.02 - 0.04 * left) * in.detail.x;
    return vec4f(in.colour.rgb * in.colour.a * left * saturate(0.5 - pixels_outside), 0.0);
}
