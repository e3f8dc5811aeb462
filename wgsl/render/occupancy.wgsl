// The fullest cell under each texel of a small map of the grid.

#import common/dispatch
#import common/space

var<storage> starts: array<u32>;
var<storage, read_write> occupancy: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let cell = item_index(group, lane);
    if cell >= cell_count() {
        return;
    }
    let place = vec3u(cell, cell / grid.cells.x, cell / (grid.cells.x * grid.cells.y)) % grid.cells;
    let cells = vec2u(grid.cells.x, grid.cells[MAP_AXIS]);
    let size = min(cells, vec2u(MAP_SIDE));
    let texel = vec2u(place.x, place[MAP_AXIS]) * size / cells;
    let word = texel.y * size.x + texel.x;
    let count = starts[cell + 1u] - starts[cell];
    if count > atomicLoad(&occupancy[word]) {
        atomicMax(&occupancy[word], count);
    }
}
