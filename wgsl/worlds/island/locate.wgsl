// Notes the island that each animal is on, for whoever reads the state.

#import engine/each_live
#import worlds/island/archipelago

var<storage> bodies: array<Body>;
var<storage> handles: array<Handle>;
var<storage, read_write> homes: array<Home>;

fn update(agent: u32) {
    homes[handles[agent].entry].island = island_number(bodies[agent].position.xz);
}
