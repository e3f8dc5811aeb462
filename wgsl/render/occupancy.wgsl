// The fullest cell under each texel of a small map of the grid, seen along z.

#import common/launch
#import common/space

var<uniform> map: Map;
var<storage> starts: array<u32>;
var<storage, read_write> occupancy: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let cell = item_index(group, lane);
    if cell >= grid.cells.x * grid.cells.y * grid.cells.z {
        return;
    }
    let texel = vec2u(cell, cell / grid.cells.x) % grid.cells.xy * map.size / grid.cells.xy;
    let word = texel.y * map.size.x + texel.x;
    let count = starts[cell + 1u] - starts[cell];
    if count > atomicLoad(&occupancy[word]) {
        atomicMax(&occupancy[word], count);
    }
}
