// Writes out what the tree knows of the selected agent. `engine/ancestry/search.rs` reads it.
#import ancestry/node
#import render/sighting

var<storage> sightings: array<Sighting, 2>;
var<storage, read_write> pedigree: array<u32>;

@compute @workgroup_size(1)
fn main() {
    var ancestors = 0u;
    if sightings[SELECTED].is_found == 1u {
        let member = members[entry_of(sightings[SELECTED].slot)];
        pedigree[1] = clock.step.x;
        pedigree[2] = clock.step.y;
        pedigree[3] = member.birth;
        pedigree[4] = member.record;
        var node = member.link;
        if node >= OWN {
            node = nodes[node_in(node)].parent;
        }
        for (; ancestors < MAX_ANCESTORS; ancestors++) {
            node = first_kept(node);
            if node == NO_NODE {
                break;
            }
            write_ancestor(node, 5u + ancestors * (5u + GENES));
            node = nodes[node].parent;
        }
    }
    pedigree[0] = ancestors;
}

fn write_ancestor(node: u32, word: u32) {
    pedigree[word] = nodes[node].id.x;
    pedigree[word + 1u] = nodes[node].id.y;
    pedigree[word + 2u] = nodes[node].birth;
    pedigree[word + 3u] = nodes[node].death;
    pedigree[word + 4u] = atomicLoad(&nodes[node].lines) >> 31u;
    for (var gene = 0u; gene < GENES; gene++) {
        pedigree[word + 5u + gene] = node_genes[node * GENES + gene];
    }
}
