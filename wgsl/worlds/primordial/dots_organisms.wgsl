#import render/colouring
#import render/dot
#import worlds/primordial/rules

var<storage> bodies: array<Body>;
var<storage> genomes: array<Genes>;

// In radii: how far the halo reaches, and the longest tail.
const HALO = 2.0;
const TAIL = 3.2;

fn dot_of(agent: u32) -> Dot {
    let body = bodies[agent];
    let colour = agent_colour(agent, species_colour(body.species));
    return Dot(nearest_image(vec3f(body.position, 0.0)), RADIUS_PER_SIZE * max(body.size, 2.0), vec4f(colour, 1.0), TAIL);
}

fn sense_radius(agent: u32) -> f32 {
    return sight(genomes[agent]);
}
