// A split search deals its workgroups out to the slices in stripes. Many stripes give each slice
// its share of a clump, and wide ones keep the neighbours in cache.

#import common/dispatch
#import common/counts

struct Slice {
    index: u32,
    count: u32,
    counts_candidates: u32,
}

var<uniform> slice: Slice;

// A stripe is 2 to this power workgroups, and a slice has at least 16 stripes where it can.
fn stripe_power() -> u32 {
    return firstLeadingBit(max(counts.live / (16u * WORKGROUP_SIZE * slice.count), 1u));
}

fn groups_per_slice() -> u32 {
    return divide_up(divide_up(counts.live, WORKGROUP_SIZE << stripe_power()), slice.count) << stripe_power();
}

// The first agent of one of this slice's workgroups.
fn first_in_slice(group: u32) -> u32 {
    let power = stripe_power();
    // A small replicate has only one stripe, so each begins with another slice.
    let first_stripe = select(slice.index, (slice.index + REPLICATE) % slice.count, REPLICATES > 1u);
    let skipped_stripes = (group >> power) * (slice.count - 1u) + first_stripe;
    return (group + (skipped_stripes << power)) * WORKGROUP_SIZE;
}
