// A cell of n agents has n words of `members`, from which each agent learns how many of them had a
// lower slot.
//
// Usually the words list the agents, and each reads them all. That is quadratic, so a crowded cell
// deals its agents into n / 2 buckets by slot instead. The first half of its words then heads a
// linked list for each bucket, and the second half is a Fenwick tree of the buckets' sizes. Either
// way an agent takes at most about twice the root of the population in rounds.

#import engine/each_live

var<storage> starts: array<u32>;

const FEW = 64u;

// The slots that one bucket covers.
fn bucket_width(size: u32) -> u32 {
    return divide_up(counts.live, size / 2u);
}

fn is_crowded(size: u32) -> bool {
    return size > FEW && size > 2u * bucket_width(size);
}
