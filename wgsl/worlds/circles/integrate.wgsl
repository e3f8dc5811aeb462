// Makes the moves the new state. They wait until here because all agents move at once.

#import engine/each_live

var<storage> moved: array<Point>;
var<storage> sorted_identities: array<Identity>;
var<storage, read_write> points: array<Point>;
var<storage, read_write> identities: array<Identity>;

fn update(agent: u32) {
    points[agent] = moved[agent];
    identities[agent] = sorted_identities[agent];
}
