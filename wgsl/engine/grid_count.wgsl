// Decides each agent's cell, once, and counts it there.

#import common/space
#import common/totals
#import engine/each_live

var<storage> positions: array<Positioned>;
var<storage, read_write> cell_counts: array<atomic<u32>>;
var<storage, read_write> cells: array<u32>;
// They differ from run to run.
var<storage, read_write> cell_ranks: array<u32>;
var<storage, read_write> members: array<u32>;

fn update(agent: u32) {
    if IS_A_STEP && agent == 0u {
        add_to_total(TOTAL_AGENT_STEPS, counts.live);
    }
    let cell = cell_of(position_of(positions[agent]));
    cells[agent] = cell;
    cell_ranks[agent] = atomicAdd(&cell_counts[cell], 1u);
    // A crowded cell counts there.
    members[agent] = 0u;
}
