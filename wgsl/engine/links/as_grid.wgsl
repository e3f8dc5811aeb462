// Lets the grid's sort put the ends in the order of their agents' entries.

#import engine/links/reading

var<storage, read_write> adjacency: array<vec2u>;

fn cell_for(end: u32) -> u32 {
    return entry_at(end);
}

fn copy_columns(end: u32, place: u32) {
    adjacency[place] = vec2u(end, entry_at(end ^ 1u));
}

fn placed(end: u32, place: u32) {}
