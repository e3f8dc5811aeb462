// Hunt, flee, flock and separation, and a claim on the nearest prey in contact.

#import engine/neighbours
#import worlds/primordial/rules

var<storage> bodies: array<Body>;
var<storage, read_write> prey_claims: array<atomic<u32>>;

// A copy of `params`, since some compilers would read a uniform again for every candidate.
var<private> rules: Params;
var<private> own_reach: f32;
var<private> me: u32;
var<private> body: Body;
var<private> own_sight: f32;
var<private> hunt_strength: f32;
var<private> force: vec2f;
var<private> kin: f32;
var<private> kin_offsets: vec2f;
var<private> prey: u32;
var<private> prey_distance: f32;

// Returns the force on `me`, whose `body` is set.
fn sense_organisms(genes: Genes) -> vec2f {
    rules = params;
    own_reach = reach();
    own_sight = sight(genes);
    hunt_strength = rules.drives.hunt * rules.forces.hunt * (rules.genes.least_hunt + genes.aggression);
    prey = NO_TARGET;
    prey_distance = own_sight;

    let spacing = max(rules.forces.kin_spacing, rules.forces.neutral_spacing) * (body.size + rules.body.max_size);
    let radius = min(max(max(own_sight, rules.senses.flock_radius), spacing), own_reach);
    let weight = visit_neighbours(me, vec3f(body.position, 0.0), radius);

    kin *= weight;
    if prey != NO_TARGET {
        atomicMax(&prey_claims[prey], claim_key(me));
    }
    return weight * force + rules.drives.flock * rules.forces.flock * direction_2d(kin_offsets);
}

fn eats(hunter: Body, hunted: Body) -> bool {
    let larger = hunter.size > hunted.size * rules.predation.size_ratio;
    let next_species = select(hunter.species + 1u, 0u, hunter.species + 1u == rules.founders.species);
    let eats_stranger = select(larger, hunted.species == next_species, rules.predation.food_chain == 1u);
    let eats_kin = larger & (rules.predation.same_species_protection == 0u);
    return select(eats_stranger, eats_kin, hunter.species == hunted.species);
}

// The push from a neighbour who is too close.
fn separation(distance: f32, sizes: f32, is_kin: bool) -> f32 {
    let spacing = select(rules.forces.neutral_spacing, rules.forces.kin_spacing, is_kin);
    let strength = select(rules.forces.neutral_separation, rules.forces.kin_separation, is_kin);
    let softening = select(rules.forces.neutral_softening, rules.forces.kin_softening, is_kin);
    return select(0.0, rules.drives.separation * strength / (distance + softening), distance < spacing * sizes);
}

// It has no branch, not even a `&&`: some thread of a wave takes each one anyway.
fn meet_organism(index: u32, other: Body) {
    let offset = across_torus(body.position, other.position);
    let distance = length(offset);
    let is_near = (distance < own_reach) & (index != me);
    let is_seen = distance < own_sight;
    let is_kin = other.species == body.species;
    let is_prey = eats(body, other);
    let is_threat = eats(other, body);
    let sizes = body.size + other.size;

    let hunt = select(0.0, hunt_strength / (distance + rules.forces.hunt_softening), is_prey & is_seen);
    let flee = select(0.0, rules.drives.flee * rules.forces.flee / (distance + rules.forces.flee_softening), is_threat & is_seen);
    let push = select(0.0, separation(distance, sizes, is_kin), is_kin | !(is_prey | is_threat));
    force += offset * select(0.0, (hunt - flee - push) / max(distance, TINY), is_near);

    let flocks = is_near & is_kin & (distance < rules.senses.flock_radius);
    kin += f32(flocks);
    kin_offsets += select(vec2f(), offset, flocks);

    let is_caught = is_near & is_prey & (distance < min(rules.predation.contact * sizes, prey_distance));
    prey = select(prey, index, is_caught);
    prey_distance = select(prey_distance, distance, is_caught);
}
