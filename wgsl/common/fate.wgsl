// What a world's metabolism decides for each agent: its cause of death, and its children.

const ALIVE = 0u;

fn mark(cause: u32, children: u32) -> u32 {
    return cause | (children << 4u);
}

// A claim is a mark too: what was claimed dies of the first cause, childless.
fn cause_in(word: u32) -> u32 {
    return select(word & 15u, 1u, word >= 0x80000000u);
}

fn children_in(word: u32) -> u32 {
    return select((word >> 4u) & 7u, 0u, word >= 0x80000000u);
}
