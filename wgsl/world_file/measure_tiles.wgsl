// Reduces the measures over each tile of agents or cells. `skeletons/measures.wgsl` has the rest.

#import engine/reduction
#import world_file/rules

var<uniform> lattice_counts: Counts;

var<workgroup> tile_bins: array<atomic<u32>, max(TILE_BINS, 1u)>;

// For a histogram that has so many `bins`, from the `first` of all.
fn add_to_bin(first: u32, bins: u32, value: u32, overflow: u32) {
    require_that(value < bins, overflow);
    let bin = first + min(value, bins - 1u);
    if bin < TILE_BINS {
        atomicAdd(&tile_bins[bin], 1u);
    } else {
        atomicAdd(&records[FIRST_BIN + bin], 1u);
    }
}

@compute @workgroup_size(TILE_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = group_index(group) * TILE_ITEMS;
    if first >= item_count() || (IS_IN_STEP && is_halted()) {
        return;
    }
    for (var bin = lane; bin < TILE_BINS; bin += TILE_THREADS) {
        atomicStore(&tile_bins[bin], 0u);
    }
    begin_tile(lane, TILE_RECORDS);
    // Mesa 26 enters a loop even with no thread, and crashes there on a load whose address all share.
    if first + lane < item_count() {
        for (var item = first + lane; item < min(first + TILE_ITEMS, item_count()); item += TILE_THREADS) {
            begin(item, WATCHING_ROUNDS);
            add_item(item);
            if own_fault() != 0u {
                report(IN_MEASURE, own_fault(), NOBODY);
                break;
            }
        }
    }
    end_runs();
    end_rules();
    end_tile(lane, TILE_RECORDS, 0u);
    for (var bin = lane; bin < TILE_BINS; bin += TILE_THREADS) {
        let count = atomicLoad(&tile_bins[bin]);
        if count != 0u {
            atomicAdd(&records[FIRST_BIN + bin], count);
        }
    }
}
