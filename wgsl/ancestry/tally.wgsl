// Counts each family and sums its genes, in integers. A tile has a thread for each label.
#import ancestry/family
#import ancestry/member
#import common/counts

var<workgroup> sums: array<atomic<u32>, LABELS>;

@compute @workgroup_size(TILE_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = group_index(group) * TILE_ITEMS + lane;
    // A byte for each of this thread's agents.
    var labels = array<u32, 4>();
    for (var item = 0u; item < THREAD_ITEMS && first + item * TILE_THREADS < counts.live; item++) {
        labels[item / 4u] |= family_in(members[entry_of(first + item * TILE_THREADS)].record) << (8u * (item % 4u));
    }
    // The head count comes first.
    for (var turn = 0u; turn <= GENES; turn++) {
        atomicStore(&sums[lane], 0u);
        workgroupBarrier();
        for (var item = 0u; item < THREAD_ITEMS; item++) {
            let label = family_in(labels[item / 4u] >> (8u * (item % 4u)));
            if label != NO_FAMILY {
                var amount = 1u;
                if turn > 0u {
                    amount = u32(gene_share(first + item * TILE_THREADS, turn - 1u) * GENE_UNIT + 0.5);
                }
                atomicAdd(&sums[label], amount);
            }
        }
        workgroupBarrier();
        let sum = atomicLoad(&sums[lane]);
        let word = lane * TALLY_WORDS + max(2u * turn, 1u) - 1u;
        if sum != 0u && atomicAdd(&tallies[word], sum) > ~sum {
            atomicAdd(&tallies[word + 1u], 1u);
        }
    }
}
