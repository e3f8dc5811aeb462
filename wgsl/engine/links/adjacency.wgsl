// Each agent's ends, in the order of the links.

#import common/state

var<uniform> link_counts: Counts;
var<storage> link_starts: array<u32>;
// Each end with the entry at the link's other end, which saves a scattered read.
var<storage> adjacency: array<vec2u>;

const NO_LINK = 0xffffffffu;

// The entries that the pool has gained since the last sort have starts of 0.
fn degree_at(entry: u32) -> u32 {
    let first = link_starts[entry];
    return max(link_starts[entry + 1u], first) - first;
}

// A step that has passed the limit is the last, but the rest of it still runs.
fn ends_to_walk(entry: u32) -> u32 {
    return min(degree_at(entry), MAX_DEGREE);
}

// The first, whether or not it is cut. It takes as many rounds as the lesser of the two has links.
fn link_between(one: u32, other: u32) -> u32 {
    let entries = select(vec2u(one, other), vec2u(other, one), degree_at(other) < degree_at(one));
    let first = link_starts[entries.x];
    let last = first + ends_to_walk(entries.x);
    var link = NO_LINK;
    for (var place = first; place < last && link == NO_LINK; place++) {
        let found = adjacency[place];
        link = select(NO_LINK, found.x / 2u, found.y == entries.y);
    }
    return link;
}
