// Where a parent's children go.
//
// `born` says where a child wants to be, but one that finds no cell must get no id, and cost its
// parent nothing. So `born` runs twice with the same random numbers: first only to bid, and then for
// the children that have won.

#import world_file/rules

struct Nest {
    // The children of all parents in lower slots.
    first_rank: u32,
    // At first the cell that each child has bid for. Then the winners' only, each with its order.
    cells: array<u32, 7>,
}

var<storage, read_write> nests: array<Nest>;

const ORDER_SHIFT = 28u;

// `slot` is that of the agent whose fields the child has.
fn begin_birth(slot: u32, parent: u32, order: u32, rank: u32) {
    begin_rule(slot, IN_BORN);
    seed_random(vec2u(parent, 1u + order), IN_BORN + 1u);
    child_rank = rank;
}
