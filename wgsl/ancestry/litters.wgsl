// Gives each parent a node, and links its children to that. It runs before they are made, while a
// parent that dies still has its slot.
#import ancestry/node
#import engine/each_litter

fn on_litter(litter: Litter) {
    var born = 0u;
    for (var child = 0u; child < children_in(litter.fate); child++) {
        born += u32(place_of(litter, child).is_born);
    }
    if born == 0u {
        return;
    }
    let dies = cause_in(litter.fate) != ALIVE;
    let parent = members[entry_of(litter.parent)];
    var link = parent.link;
    // An only child of a parent that dies just carries on its line.
    if link < OWN && (!dies || born > 1u) {
        let own = take_node();
        if own == NO_NODE {
            return;
        }
        nodes[own].id = id_of(litter.parent);
        nodes[own].parent = link;
        nodes[own].birth = parent.birth;
        nodes[own].record = family_in(parent.record);
        atomicStore(&nodes[own].lines, LIVING);
        link = own | OWN;
    }
    if link >= OWN {
        atomicAdd(&nodes[node_in(link)].lines, born - select(0u, LIVING, dies));
        if dies {
            bury(node_in(link), litter.parent);
        }
    }
    let children = min((parent.record >> 8u) + born, 0xffffffu);
    members[entry_of(litter.parent)] = Member(link, parent.birth, family_in(parent.record) | (children << 8u));
    for (var child = 0u; child < children_in(litter.fate); child++) {
        let place = place_of(litter, child);
        if place.is_born {
            members[entry_of(place.slot)] = Member(node_in(link), clock.step.x, family_in(parent.record));
        }
    }
}
