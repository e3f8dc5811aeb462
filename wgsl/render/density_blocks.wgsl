// The mean of the map's sums over the wider surroundings of each block of cells.

#import common/dispatch
#import render/density_shape

var<storage> map_blurred: array<array<vec4f, 2>>;
var<storage, read_write> map_blocks: array<array<vec4f, 2>>;

// In cells. The rows are blurred already, so every third column will do.
const REACH = 9;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let block = item_index(group, lane);
    let blocks = map_shape.cells / MAP_BLOCK;
    if block >= blocks.x * blocks.y {
        return;
    }
    let middle = vec2i(vec2u(block % blocks.x, block / blocks.x) * MAP_BLOCK + MAP_BLOCK / 2u);
    var low = vec4f();
    var high = vec4f();
    var weights = 0.0;
    for (var y = -REACH; y <= REACH; y++) {
        for (var x = -REACH; x <= REACH; x += 3) {
            let weight = exp(-2.5 * f32(x * x + y * y) / f32(REACH * REACH));
            let cell = vec2u(clamp(middle + vec2i(x, y), vec2i(), vec2i(map_shape.cells) - 1));
            let sums = map_blurred[cell.y * map_shape.cells.x + cell.x];
            low += weight * sums[0];
            high += weight * sums[1];
            weights += weight;
        }
    }
    map_blocks[block] = array(low / weights, high / weights);
}
