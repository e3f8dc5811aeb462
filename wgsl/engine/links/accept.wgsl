// Decides which of each agent's requests become links, and counts them.

#import common/faults
#import engine/each_live
#import engine/links/adjacency
#import engine/links/reading
#import engine/roster_kernel

var<storage, read_write> accepted: array<u32>;

// Whether one of the first `count` requests in a row is to make a link to the entry `other`.
fn asks_for(entry: u32, count: u32, other: u32) -> bool {
    var found = false;
    for (var index = 0u; index < count; index++) {
        found |= row_word(entry, ROW_REQUESTS + index) == other + 1u;
    }
    return found;
}

// Of two who ask for each other, a random one is the source.
fn outranks(one: u32, other: u32) -> bool {
    let first = threefry(clock.key, identities[one].id);
    let second = threefry(clock.key, identities[other].id);
    return select(first.x > second.x, first.y > second.y, first.x == second.x);
}

fn is_accepted(own: u32, index: u32) -> bool {
    let request = row_word(own, ROW_REQUESTS + index);
    if request >= BREAKS {
        return false;
    }
    let other = request - 1u;
    if row_word(other, ROW_GONE) == 1u || asks_for(own, index, other) {
        return false;
    }
    // What was asked of an entry that is gone was meant for the dead, and not for this child.
    let is_mutual = asks_for(other, row_word(other, ROW_ASKED), own) && row_word(own, ROW_GONE) == 0u;
    if is_mutual && outranks(other, own) {
        return false;
    }
    let link = link_between(own, other);
    if link == NO_LINK {
        return true;
    }
    return is_cut(link);
}

fn update(slot: u32) {
    let own = handles[slot].entry;
    let asked = row_word(own, ROW_ASKED);
    var bits = 0u;
    for (var index = 0u; index < asked; index++) {
        bits |= u32(is_accepted(own, index)) << index;
    }
    if asked > 0u {
        set_row_word(own, ROW_ACCEPTED, bits);
        accepted[slot] = countOneBits(bits);
        check_loops();
    }
}
