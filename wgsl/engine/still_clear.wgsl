// Empties the cells, and the entries after them that a scan reads.

#import common/dispatch
#import common/space

var<storage, read_write> cell_counts: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let cell = item_index(group, lane);
    if cell < divide_up(cell_count() + 1u, THREAD_ITEMS) * THREAD_ITEMS {
        cell_counts[cell] = 0u;
    }
}
