// For a lattice with a word for each stock. `engine/lattice_spans.rs` writes the rest.

fn amounts_at_place(place: vec3i) -> array<u32, STOCKS> {
    return amounts_at(index_of_place(place));
}
