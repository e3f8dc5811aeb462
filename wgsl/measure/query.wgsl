// Counts each point's neighbours, itself included. This is the search that `teem stress` times.

#import measure/probing

var<storage> points: array<Point>;
var<storage, read_write> found: array<u32>;

var<private> position: vec3f;
var<private> count: u32;

fn sense(agent: u32) {
    position = points[agent].position;
    let weight = visit_neighbours(agent, position, probing.radius);
    found[agent] = u32(weight) * count;
}

fn meet(other: u32) {
    var apart = abs(points[other].position - position);
    if WRAPPED {
        apart = min(apart, grid.size - apart);
    }
    count += u32(!is_filler && dot(apart, apart) < probing.radius * probing.radius);
}
