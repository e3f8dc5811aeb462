// Enters each agent among the members of its cell.

#import engine/cell_members

var<uniform> max_occupancy: u32;
var<storage> cells: array<u32>;
var<storage, read_write> members: array<atomic<u32>>;
// In a crowded cell it becomes the link: the next agent of the bucket plus 1, or 0.
var<storage, read_write> cell_ranks: array<u32>;

fn update(agent: u32) {
    let cell = cell_for(agent);
    let start = starts[cell];
    if !is_crowded(max_occupancy) || !is_crowded(starts[cell + 1u] - start) {
        atomicStore(&members[start + cell_ranks[agent]], agent);
        return;
    }
    let size = starts[cell + 1u] - start;
    let bucket = agent / bucket_width(size);
    cell_ranks[agent] = atomicExchange(&members[start + bucket], agent + 1u);
    for (var node = bucket + 1u; node <= size / 2u; node += node & (0u - node)) {
        atomicAdd(&members[start + size / 2u + node - 1u], 1u);
    }
}
