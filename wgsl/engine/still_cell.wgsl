#import common/space

// The cell that a still item was sorted into. The kernel declares `starts`.
fn cell_holding(slot: u32, position: vec3f) -> u32 {
    let likely = cell_of(position);
    if starts[likely] <= slot && slot < starts[likely + 1u] {
        return likely;
    }
    // Another kernel rounded the position another way.
    var low = 0u;
    var high = cell_count();
    while high - low > 1u {
        let middle = low + (high - low) / 2u;
        if starts[middle] <= slot {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}
