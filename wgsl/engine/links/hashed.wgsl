// A word of a link for the state hash, with an id in place of each end's entry.

var<storage> identities: array<Identity>;

fn hashed_word(element: u32, word: u32) -> u32 {
    let stored = words[element + word];
    if word >= 2u {
        return stored;
    }
    // A step that has failed may have left the mark of a cut.
    let id = identities[stored & 0x7fffffffu].id;
    return id.x ^ mix_bits(id.y);
}
