// Counts each agent's ends, as `grid_count` counts the agents in a cell.

#import common/faults
#import engine/each_live

var<storage, read_write> degrees: array<atomic<u32>>;
var<storage, read_write> cell_ranks: array<u32>;
var<storage, read_write> members: array<u32>;

fn update(end: u32) {
    let rank = atomicAdd(&degrees[entry_at(end)], 1u);
    cell_ranks[end] = rank;
    members[end] = 0u;
    if rank == MAX_DEGREE {
        raise_fault(FAULT_DEGREE);
    }
}
