// Scores each of the living. A first pass finds the best score, and a second a slot that has it.
#import ancestry/node
#import engine/each_live

struct Search {
    // A bit for each family's label.
    labels: array<vec4u, 2>,
    // The ids of someone and its ancestors, nearest first.
    line: array<vec4u, MAX_ANCESTORS + 1u>,
    length: u32,
    wanted: u32,
}

var<uniform> search: Search;
var<storage, read_write> found: array<atomic<u32>, 2>;

fn place_in_line(id: vec2u) -> u32 {
    var place = 0u;
    while place < search.length && any(search.line[place].xy != id) {
        place++;
    }
    return place;
}

// Descendants come first, then kin by their nearest shared ancestor.
fn kinship(agent: u32, member: Member) -> u32 {
    var place = place_in_line(id_of(agent));
    var node = node_in(member.link);
    for (var climbed = 0u; node != NO_NODE && place == search.length && climbed < 256u; climbed++) {
        place = place_in_line(nodes[node].id);
        node = nodes[node].parent;
    }
    return search.length - place;
}

// 0 is not to be found.
fn score(agent: u32) -> u32 {
    let member = members[entry_of(agent)];
    let label = family_in(member.record);
    let children = member.record >> 8u;
    if search.wanted == WANTED_OLDEST {
        return max(age_of(agent, clock.step.x - member.birth), 1u);
    }
    if search.wanted == WANTED_PARENT {
        return children;
    }
    if search.wanted == WANTED_MEMBER {
        return ((search.labels[label / 128u][label / 32u % 4u] >> (label % 32u)) & 1u) * (children + 1u);
    }
    if search.wanted == WANTED_CHILD {
        return u32(all(parent_of(agent) == search.line[0].xy));
    }
    if search.wanted == WANTED_ID {
        return u32(all(id_of(agent) == search.line[0].xy));
    }
    return kinship(agent, member);
}

fn update(agent: u32) {
    let own = score(agent);
    if !IS_SECOND_PASS && own > atomicLoad(&found[0]) {
        atomicMax(&found[0], own);
    }
    if IS_SECOND_PASS && own != 0u && own == atomicLoad(&found[0]) && agent >= atomicLoad(&found[1]) {
        atomicMax(&found[1], agent + 1u);
    }
}
