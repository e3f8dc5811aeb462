// Adds up the tiles, with a thread for each column, and then works out the derived measures.

#import common/dispatch
#import world_file/rules

var<uniform> lattice_counts: Counts;
var<storage> tile_sums: array<array<f32, COLUMNS>>;
var<storage, read_write> measures: array<u32>;

var<workgroup> values: array<f32, COLUMNS>;

const NOT_A_NUMBER = 0x7fc00000u;

@compute @workgroup_size(COLUMNS)
fn main(@builtin(local_invocation_index) column: u32) {
    let bit = 1u << column;
    let items = select(select(0u, lattice_counts.live, (CELL_COLUMNS & bit) != 0u), agent_counts.live, (AGENT_COLUMNS & bit) != 0u);
    var sum = 0.0;
    // A float counts exactly within a tile, but not beyond 2^24.
    var count = 0u;
    // At most 32,768 rounds, for 2^27 items.
    for (var tile = 0u; tile < divide_up(items, TILE_ITEMS); tile++) {
        sum += tile_sums[tile][column];
        count += u32(tile_sums[tile][column]);
    }
    let is_mean = (MEAN_COLUMNS & bit) != 0u;
    values[column] = sum / select(1.0, f32(max(items, 1u)), is_mean);
    let word = select(bitcast<u32>(values[column]), NOT_A_NUMBER, is_mean && items == 0u);
    if ((AGENT_COLUMNS | CELL_COLUMNS) & bit) != 0u {
        measures[column] = select(word, count, (COUNT_COLUMNS & bit) != 0u);
    }
    workgroupBarrier();
    if column == 0u {
        begin(0u, WATCHING_ROUNDS);
        derive();
        if own_fault() != 0u {
            report(IN_MEASURE, own_fault(), NOBODY);
        }
    }
}
