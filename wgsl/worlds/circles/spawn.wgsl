// Scatters the agents uniformly through the cube.

#import common/directions
#import common/space
#import engine/newcomers

var<storage, read_write> points: array<Point>;
var<storage, read_write> identities: array<Identity>;

const PURPOSE_FOUNDER = 1u;

fn welcome(slot: u32, id: vec2u) {
    seed_random(id, PURPOSE_FOUNDER);
    points[slot] = Point(grid.origin + random_in_cube() * grid.size, 0u);
    identities[slot] = Identity(id);
}
