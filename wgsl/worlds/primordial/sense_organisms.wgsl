// Hunt, flee, flock and separation, and a claim on the nearest prey in contact.

#import engine/neighbours
#import worlds/primordial/rules

var<storage> bodies: array<Body>;
var<storage> genomes: array<Genes>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> senses: array<Senses>;
var<storage, read_write> prey_claims: array<atomic<u32>>;

var<private> me: u32;
var<private> body: Body;
var<private> own_sight: f32;
var<private> hunt_strength: f32;
var<private> force: vec2f;
var<private> kin: f32;
var<private> kin_offsets: vec2f;
var<private> prey: u32;
var<private> prey_distance: f32;

fn sense(agent: u32) {
    let genes = genomes[agent];
    me = agent;
    body = bodies[agent];
    own_sight = sight(genes);
    hunt_strength = params.drives.hunt * params.forces.hunt * (params.genes.least_hunt + genes.aggression);
    prey = NO_TARGET;
    prey_distance = own_sight;

    let spacing = max(params.forces.kin_spacing, params.forces.neutral_spacing) * (body.size + params.body.max_size);
    let radius = min(max(max(own_sight, params.senses.flock_radius), spacing), reach());
    let weight = visit_neighbours(agent, vec3f(body.position, 0.0), radius);

    let flock = params.drives.flock * params.forces.flock * direction_2d(kin_offsets);
    motions[agent].velocity += weight * force + flock;
    senses[agent] = Senses(prey, NO_TARGET, weight * kin);
    if prey != NO_TARGET {
        atomicMax(&prey_claims[prey], claim_key(agent));
    }
}

fn eats(hunter: Body, hunted: Body) -> bool {
    let larger = hunter.size > hunted.size * params.predation.size_ratio;
    if hunter.species == hunted.species {
        return larger && params.predation.same_species_protection == 0u;
    }
    let next_species = select(hunter.species + 1u, 0u, hunter.species + 1u == params.founders.species);
    return select(larger, hunted.species == next_species, params.predation.food_chain == 1u);
}

fn meet(index: u32) {
    let other = bodies[index];
    let offset = across_torus(body.position, other.position);
    let distance = length(offset);
    if distance >= reach() || index == me {
        return;
    }
    let sizes = body.size + other.size;
    let is_kin = other.species == body.species;
    let is_prey = eats(body, other);
    let is_threat = eats(other, body);

    var pull = 0.0;
    if is_prey && distance < own_sight {
        pull += hunt_strength / (distance + params.forces.hunt_softening);
    }
    if is_threat && distance < own_sight {
        pull -= params.drives.flee * params.forces.flee / (distance + params.forces.flee_softening);
    }
    if is_kin && distance < params.forces.kin_spacing * sizes {
        pull -= params.drives.separation * params.forces.kin_separation / (distance + params.forces.kin_softening);
    }
    if !is_kin && !is_prey && !is_threat && distance < params.forces.neutral_spacing * sizes {
        pull -= params.drives.separation * params.forces.neutral_separation / (distance + params.forces.neutral_softening);
    }
    force += offset * (pull / max(distance, TINY));

    if is_kin && distance < params.senses.flock_radius {
        kin += 1.0;
        kin_offsets += offset;
    }
    if is_prey && distance < params.predation.contact * sizes && distance < prey_distance {
        prey = index;
        prey_distance = distance;
    }
}
