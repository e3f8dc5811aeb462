// Lists the selected agent's first links, as `worlds/link_list.rs` reads them.

#import engine/links/adjacency
#import engine/links/reading
#import render/sighting

var<storage> sightings: array<Sighting, 2>;
var<storage> handles: array<Handle>;
var<storage> identities: array<Identity>;
var<storage, read_write> listed: array<u32>;

@compute @workgroup_size(MAX_LISTED)
fn main(@builtin(local_invocation_index) lane: u32) {
    let entry = handles[sightings[SELECTED].slot].entry;
    let degree = degree_at(entry) * sightings[SELECTED].is_found;
    if lane == 0u {
        listed[0] = degree;
    }
    if lane >= degree {
        return;
    }
    let found = adjacency[link_starts[entry] + lane];
    let end = found.x;
    let other = identities[found.y].id;
    let row = 1u + lane * (1u + LINK_WORDS);
    listed[row] = end % 2u;
    listed[row + 1u] = other.x;
    listed[row + 2u] = other.y;
    for (var word = 2u; word < LINK_WORDS; word++) {
        listed[row + 1u + word] = word_of_links(end / 2u * LINK_WORDS + word);
    }
}
