#import engine/neighbours

struct Probing {
    radius: f32,
    audit_every: u32,
}

var<uniform> probing: Probing;
var<storage> points: array<Point>;

alias Candidate = Point;

fn candidate_at(slot: u32) -> Point {
    return points[slot];
}

fn is_near(position: vec3f, other: Point) -> bool {
    var apart = abs(other.position - position);
    if WRAPPED {
        apart = min(apart, grid.size - apart);
    }
    return !is_filler & (dot(apart, apart) < probing.radius * probing.radius);
}
