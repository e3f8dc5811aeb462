// The grid that a search looks through, where there is only one.

#import common/space

var<storage> starts: array<u32>;
var<uniform> max_occupancy: u32;

fn searched() -> GridShape {
    return grid;
}

fn start_of_cell(cell: u32) -> u32 {
    return starts[cell];
}

fn fullest_cell() -> u32 {
    return max_occupancy;
}

fn takes_batches() -> bool {
    return BATCH > 1u;
}
