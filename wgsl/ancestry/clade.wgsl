// What a survey works out about each node's clade. It is all in one word, so that the last line to
// report sees what the others have added:
//
//     MIXED, HAS_LARGE_PART, IS_HEAD | the living in the clade | how many lines have reported
#import ancestry/family
#import ancestry/node
#import common/counts

struct Candidate {
    node: u32,
    size: u32,
}

struct Survey {
    // How many roots have clades of each size.
    root_sizes: array<atomic<u32>, SIZE_BINS>,
    // The smallest family, of a whole root and within another family.
    least_root: u32,
    least_part: u32,
    nominated: atomic<u32>,
    candidates: array<Candidate, MAX_CANDIDATES>,
    // For each label, whether some of its members get another.
    is_split: array<u32, LABELS>,
}

const MIN_FAMILY = 8u;
// Eight to each doubling.
const SIZE_BINS = 216u;

// Not all in it are of one family.
const MIXED = 0x80000000u;
const HAS_LARGE_PART = 0x40000000u;
const IS_HEAD = 0x20000000u;
const CLADE_BITS = 0x1fffffffu;

var<storage, read_write> survey: Survey;

// A living ancestor reports too.
fn reports_due(node: u32) -> u32 {
    let lines = atomicLoad(&nodes[node].lines);
    return (lines & ~(LIVING | UNRELEASED)) + (lines >> 31u);
}

fn report_bits(due: u32) -> u32 {
    return min(firstLeadingBit(due | 1u) + 1u, 29u);
}

// 0 for a node that is free, or whose lines have not all reported.
fn clade_size(node: u32) -> u32 {
    let due = reports_due(node);
    let clade = atomicLoad(&nodes[node].clade) & CLADE_BITS;
    let bits = report_bits(due);
    return select(0u, max(clade >> bits, due), (clade & ((1u << bits) - 1u)) == due);
}

// For a size of at least 8.
fn size_bin(size: u32) -> u32 {
    let shift = firstLeadingBit(size) - 3u;
    return min(8u * shift + (size >> shift), SIZE_BINS - 1u);
}

fn least_in_bin(bin: u32) -> u32 {
    return (8u + bin % 8u) << (bin / 8u - 1u);
}
