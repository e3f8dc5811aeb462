// Scatters the agents uniformly through the cube.

#import common/directions
#import common/space

const PURPOSE_FOUNDER = 1u;

fn init_agent(slot: u32, id: vec2u) {
    seed_random(id, PURPOSE_FOUNDER);
    points[slot] = Point(grid.origin + random_in_cube() * grid.size, 0u);
}
