// The twin of `one_grid.wgsl`, for a kernel that looks through two grids over the same space, one
// after the other. It sets `is_in_second` outside every loop and branch, so compilers know its value.

#import common/space

var<storage> starts: array<u32>;
var<uniform> max_occupancy: u32;
var<uniform> second_grid: GridShape;
var<storage> second_starts: array<u32>;
var<uniform> second_max_occupancy: u32;

var<private> is_in_second: bool;

fn searched() -> GridShape {
    if is_in_second {
        return second_grid;
    }
    return grid;
}

fn start_of_cell(cell: u32) -> u32 {
    if is_in_second {
        return second_starts[cell];
    }
    return starts[cell];
}

fn fullest_cell() -> u32 {
    return select(max_occupancy, second_max_occupancy, is_in_second);
}

fn takes_batches() -> bool {
    return is_in_second;
}
