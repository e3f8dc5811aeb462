// Blurs the map's sums along its rows.

#import common/dispatch
#import render/density_shape

var<storage> map_sums: array<array<vec4u, 2>>;
var<storage, read_write> map_blurred: array<array<vec4f, 2>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let cell = i32(item_index(group, lane));
    let count = i32(map_shape.cells.x * map_shape.cells.y);
    if cell >= count {
        return;
    }
    var low = vec4f();
    var high = vec4f();
    // What runs over from one row into the next stays in the margin.
    for (var offset = -2; offset <= 2; offset++) {
        let sums = map_sums[1 + clamp(cell + offset, 0, count - 1)];
        low += blur_weight(offset) * vec4f(sums[0]);
        high += blur_weight(offset) * vec4f(sums[1]);
    }
    map_blurred[cell] = array(low, high);
}
