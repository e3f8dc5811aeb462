// Counts fold into rows of workgroups, because one dimension holds at most 65,535.

// Scans and sums work on tiles: a workgroup with several items to a thread.
const TILE_THREADS = 256u;
const THREAD_ITEMS = 16u;
const TILE_ITEMS = TILE_THREADS * THREAD_ITEMS;

// These are a lone world's. In a batch, `gpu/replication.rs` gives them other values.
const REPLICATE = 0u;
const REPLICATES = 1u;

// Dispatch arguments. The last word is only for those who measure.
fn fold(groups: u32, items: u32) -> vec4u {
    return vec4u(min(groups, FOLD_WIDTH), divide_up(groups, FOLD_WIDTH), 1u, items);
}

// The same for a thread per item.
fn cover(items: u32) -> vec4u {
    return fold(divide_up(items, WORKGROUP_SIZE), items);
}

fn group_index(group: vec3u) -> u32 {
    return group.y * FOLD_WIDTH + group.x;
}

// The busiest kernels take `lane` from `local_invocation_id`. For `local_invocation_index`, llvmpipe
// makes three divisions in each thread, where this needs one.
fn item_index(group: vec3u, lane: u32) -> u32 {
    return group_index(group) * WORKGROUP_SIZE + lane;
}

fn divide_up(count: u32, size: u32) -> u32 {
    return (count + size - 1u) / size;
}
