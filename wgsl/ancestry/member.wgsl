// What the family tree keeps of each of the living. `engine/ancestry/mod.rs` explains the tree, and
// generates `entry_of`, `id_of`, `parent_of`, `second_parent_of`, `species_of`, `gene_of`,
// `age_of` and `copy_traits`.
#import common/dispatch
#import common/random

struct Member {
    // A node, with the bit OWN if that is its own and not an ancestor's.
    link: u32,
    birth: u32,
    // Its family's label, and above that how many children it has had.
    record: u32,
}

const OWN = 0x80000000u;
const NO_NODE = 0x7fffffffu;
const NO_FAMILY = 0u;

var<storage, read_write> members: array<Member>;

fn node_in(link: u32) -> u32 {
    return link & ~OWN;
}

fn family_in(record: u32) -> u32 {
    return record & 0xffu;
}
