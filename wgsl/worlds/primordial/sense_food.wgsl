// The pull of the nearest pellet in sight, and a claim on it once it is within a bite.

#import engine/neighbours
#import engine/still_removal
#import worlds/primordial/rules

var<storage> pellets: array<Pellet>;

var<private> nearest: u32;
var<private> nearest_squared: f32;
var<private> to_nearest: vec2f;

// The nearest pellet is no farther than any other, so four that lie around this cell in the sorted
// order narrow the search. In an oasis they spare most of it.
fn within_nearest(position: vec2f, radius: f32) -> f32 {
    let count = searched_count();
    if count == 0u {
        return 0.0;
    }
    let cell = cell_in(second_grid, vec3f(position, 0.0));
    let first = max((second_starts[cell] + second_starts[cell + 1u]) / 2u, 2u) - 2u;
    var least = radius * radius;
    for (var i = 0u; i < 4u; i++) {
        let offset = pellets[min(first + i, count - 1u)].position - position;
        least = min(least, dot(offset, offset));
    }
    return sqrt(least);
}

fn sense_food(agent: u32, own: Body, genes: Genes) -> vec2f {
    let radius = params.senses.food_reach * (1.0 + params.genes.food_sight * genes.perception);
    nearest = NO_TARGET;
    nearest_squared = radius * radius;
    visit_neighbours(agent, vec3f(own.position, 0.0), within_nearest(own.position, radius));
    if nearest != NO_TARGET && sqrt(nearest_squared) < own.size + params.food.bite_margin {
        claim_item(nearest, agent);
    }
    return params.drives.food * params.forces.food * direction_2d(to_nearest);
}

// A filler is a pellet like any other, so it may be the nearest.
fn meet_pellet(slot: u32, offset: vec2f) {
    let squared = dot(offset, offset);
    let is_nearer = squared < nearest_squared;
    nearest = select(nearest, slot, is_nearer);
    to_nearest = select(to_nearest, offset, is_nearer);
    nearest_squared = min(nearest_squared, squared);
}
