// The cells that a path can go to. `engine/paths.rs` says how paths are found.

#import engine/cell_edges

const OFF_LATTICE = 0xffffffffu;
// What a wall holds, and a cell that is cut off from all goals.
const NO_PATH = 1e9;

// A path crosses only the edges that wrap.
fn path_cell(place: vec2i) -> u32 {
    let is_beyond = vec2u(place) >= lattice.cells.xy;
    if any(is_beyond & (lattice.edges.xy != vec2u(EDGE_WRAP))) {
        return OFF_LATTICE;
    }
    return index_of_place(across_edges(vec3i(place, 0)));
}
