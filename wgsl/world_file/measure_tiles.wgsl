// Adds up the measures over each tile of agents or cells. The order of the additions is fixed, so
// floats give the same sum every time.

#import common/dispatch
#import world_file/rules

var<uniform> lattice_counts: Counts;
var<storage, read_write> tile_sums: array<array<f32, COLUMNS>>;

var<workgroup> thread_totals: array<f32, TILE_THREADS>;
var<workgroup> segment_totals: array<array<f32, 16>, COLUMNS>;

const OWN_COLUMNS = select(AGENT_COLUMNS, CELL_COLUMNS, OF_CELLS);

@compute @workgroup_size(TILE_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = group_index(group);
    if tile * TILE_ITEMS >= item_count() {
        return;
    }
    var sums: array<f32, COLUMNS>;
    for (var item = tile * TILE_ITEMS + lane; item < min((tile + 1u) * TILE_ITEMS, item_count()); item += TILE_THREADS) {
        begin(item, WATCHING_ROUNDS);
        add_item(item, &sums);
        if own_fault() != 0u {
            report(IN_MEASURE, own_fault(), NOBODY);
            break;
        }
    }
    for (var column = 0u; column < COLUMNS; column++) {
        thread_totals[lane] = sums[column];
        workgroupBarrier();
        if lane < 16u {
            var sum = 0.0;
            for (var i = 0u; i < 16u; i++) {
                sum += thread_totals[16u * lane + i];
            }
            segment_totals[column][lane] = sum;
        }
        workgroupBarrier();
    }
    if lane < COLUMNS && ((OWN_COLUMNS >> lane) & 1u) == 1u {
        var sum = 0.0;
        for (var i = 0u; i < 16u; i++) {
            sum += segment_totals[lane][i];
        }
        tile_sums[tile][lane] = sum;
    }
}
