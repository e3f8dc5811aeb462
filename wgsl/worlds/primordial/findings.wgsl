// What an organism's search leaves for the later stages. `findings` has all the forces, and then all
// the contacts, since the search has a binding for only one buffer.

#import common/claims
#import common/counts

struct Contacts {
    // Energy per second, for its genes and its kin around it.
    upkeep: f32,
    // The slot that it has claimed, or NO_TARGET.
    prey: u32,
    has_pellet: bool,
}

const HAS_PELLET = 0x80000000u;

fn contacts_index(agent: u32) -> u32 {
    return counts.capacity + agent;
}

fn packed_contacts(upkeep: f32, prey: u32) -> vec2u {
    return vec2u(bitcast<u32>(upkeep), prey + 1u);
}

fn unpacked_contacts(words: vec2u) -> Contacts {
    return Contacts(bitcast<f32>(words.x), (words.y & ~HAS_PELLET) - 1u, words.y >= HAS_PELLET);
}
