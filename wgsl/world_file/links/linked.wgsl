// What the user's code can learn of the links.

#import engine/links/adjacency
#import world_file/others

// In a hook that has a link: the end that it is seen from.
var<private> own_end: u32;
// In `found_link`: the names that it has joined.
var<private> joined: vec2u;

// A child's entry may still list the links of the dead.
fn own_degree() -> u32 {
    return select(degree_at(own_entry()), 0u, own_slot == newborn_slot);
}

fn degree_named(name: u32) -> u32 {
    if name == OWN_NAME {
        return own_degree();
    }
    return select(0u, degree_at(max(name, 1u) - 1u), name != NO_NAME);
}

fn has_link_to(name: u32) -> bool {
    if name == NO_NAME || name == OWN_NAME {
        return false;
    }
    let rounds = min(own_degree(), degree_at(name - 1u));
    rounds_left -= i32(rounds);
    if rounds == 0u || rounds_left < 0 {
        return false;
    }
    return link_between(own_entry(), name - 1u) != NO_LINK;
}

fn random_end_name() -> u32 {
    let ends = 2u * link_counts.live;
    return select(NO_NAME, entry_at(random_below(max(ends, 1u))) + 1u, ends > 0u);
}
