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
