// Gives a child its second parent, from the roster. The pool may hold another child there by now.

fn second_parent(parent: u32) -> u32 {
    return parent;
}

fn name_mate(entry: u32) {
    identities[entry].second_parent = NOBODY;
    if own_mate != NO_NAME {
        let mate = own_mate - 1u;
        identities[entry].second_parent = vec2u(row_word(mate, ROW_ID), row_word(mate, ROW_ID + 1u));
        $generation = max($generation, row_word(mate, ROW_GENERATION) + 1u);
    }
}
