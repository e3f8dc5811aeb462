// Neighbours within half the radius push an agent away, and those beyond pull it closer. All move
// at once, so the new positions go into the spare set.

#import engine/neighbours

var<uniform> params: Params;
var<storage> points: array<Point>;
var<storage, read_write> spare_points: array<Point>;

var<private> position: vec3f;
var<private> per_radius_squared: f32;
var<private> pull: vec3f;
var<private> count: f32;

fn sense(agent: u32) {
    position = points[agent].position;
    per_radius_squared = 1.0 / (params.radius * params.radius);
    let weight = visit_neighbours(agent, position, params.radius);
    let step = pull * (params.strength / (params.radius * max(count, 1.0)));
    spare_points[agent] = Point(position + step, u32(weight * count));
}

// sin(-2 * 3.141 * u) / u for s = u * u in [0, 1], which needs neither a sine nor a root.
// Times u it is within 1e-5 of the sine.
fn wave(s: f32) -> f32 {
    var sum = 0.3824682;
    sum = fma(sum, s, -3.2847812);
    sum = fma(sum, s, 14.601112);
    sum = fma(sum, s, -41.751133);
    sum = fma(sum, s, 76.53546);
    sum = fma(sum, s, -81.51751);
    sum = fma(sum, s, 41.31755);
    return fma(sum, s, -6.2819843);
}

fn meet(other: u32) {
    let offset = points[other].position - position;
    let squared = fma(offset.x, offset.x, fma(offset.y, offset.y, offset.z * offset.z));
    let is_neighbour = !is_filler && squared > 0.0 && squared < params.radius * params.radius;
    pull = fma(offset, vec3f(select(0.0, wave(squared * per_radius_squared), is_neighbour)), pull);
    count += f32(is_neighbour);
}
