// Adds the forces and the wander, then moves each organism round the torus.

#import common/random
#import common/space
#import engine/each_live
#import worlds/primordial/rules

var<storage> genomes: array<Genes>;
var<storage> handles: array<Handle>;
// See `findings.wgsl`.
var<storage> findings: array<vec2f>;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;

fn wander_knot(stream: u32, knot: u32) -> vec2f {
    let bits = mix_bits(stream + knot);
    return vec2f(f32(bits & 0xffffu), f32(bits >> 16u)) / 32768.0 - 1.0;
}

// Smooth noise over an organism's life, in [-1, 1] per axis.
fn wander(id_hash: u32, age: f32) -> vec2f {
    let stream = mix_bits(mix_bits(id_hash ^ clock.seed.x) ^ clock.seed.y);
    let time = age / params.motion.wander_period;
    let blend = smoothstep(0.0, 1.0, fract(time));
    return mix(wander_knot(stream, u32(time)), wander_knot(stream, u32(time) + 1u), blend);
}

fn update(agent: u32) {
    let body = bodies[agent];
    let motion = motions[agent];
    let gene_factor = params.genes.least_speed + params.genes.speed_gain * genomes[agent].speed;
    let pace = params.motion.speed * gene_factor / (1.0 + params.motion.size_drag * body.size);

    var velocity = motion.velocity + findings[agent] + params.motion.wander * wander(handles[agent].id_hash, motion.age);
    velocity *= params.motion.damping;
    velocity *= min(1.0, params.motion.speed_limit * pace / max(length(velocity), TINY));
    velocity = meet_land(agent, body.position, velocity, pace);
    motions[agent].velocity = velocity;
    bodies[agent].position = onto_torus(body.position + pace * velocity);
}
