// Counts each point's neighbours, itself included. This is the search that `teem stress` times.

#import measure/probing

var<storage, read_write> found: array<u32>;

var<private> position: vec3f;
var<private> count: u32;

fn sense(agent: u32) {
    position = points[agent].position;
    let weight = visit_neighbours(agent, position, probing.radius);
    found[agent] = u32(weight) * count;
}

fn meet(slot: u32, other: Point) {
    count += u32(is_near(position, other));
}
