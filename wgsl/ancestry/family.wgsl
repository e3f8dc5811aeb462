// The living families, by label. `engine/ancestry/families.rs` says what a family is.
#import common/state

struct Family {
    id: vec2u,
    parent: vec2u,
    founded: vec2u,
    // In 65,536ths of a turn.
    hue: u32,
    spare: u32,
}

const LABELS = 256u;
// A head count, then a 64-bit sum for each gene.
const TALLY_WORDS = 1u + 2u * GENES;

var<storage, read_write> families: array<Family>;
var<storage, read_write> tallies: array<atomic<u32>>;

fn members_of(label: u32) -> u32 {
    return atomicLoad(&tallies[label * TALLY_WORDS]);
}
