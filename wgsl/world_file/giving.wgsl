// What the user's code asks for and sends, which waits in the roster.

#import engine/roster_writing
#import world_file/others
#import world_file/rules

// `kind` is 0 or BREAKS.
fn ask(name: u32, kind: u32) {
    let entry = own_entry();
    if name == NO_NAME || entry_named(name) == entry {
        return;
    }
    let asked = row_word(entry, ROW_ASKED);
    require_that(asked < ROW_REQUESTS_WORDS, TOO_MANY_REQUESTS);
    if asked < ROW_REQUESTS_WORDS {
        set_row_word(entry, ROW_REQUESTS + asked, name | kind);
        set_row_word(entry, ROW_ASKED, asked + 1u);
    }
}

fn choose_mate(name: u32) {
    require_that(name != NO_NAME, NO_AGENT);
    if name != NO_NAME {
        let mate = entry_named(name) + 1u;
        let earlier = row_word(own_entry(), ROW_MATE);
        require_that(earlier == NO_NAME || earlier == mate, SECOND_MATE);
        set_row_word(own_entry(), ROW_MATE, mate);
    }
}

// Returns the carry.
fn add_to_row(word: u32, amount: u32) -> u32 {
    return u32(amount != 0u && atomicAdd(&roster[word], amount) > ~amount);
}

// Whole numbers add up to the same in any order.
fn send_units(name: u32, sum: u32, units: vec3u) {
    require_that(name != NO_NAME, NO_AGENT);
    if name != NO_NAME {
        let word = entry_named(name) * ROW_WORDS + ROW_SUMS + 3u * sum;
        let whole = add_wide(units.yz, add_to_row(word, units.x));
        add_to_row(word + 2u, whole.y + add_to_row(word + 1u, whole.x));
    }
}

fn send_u32(name: u32, sum: u32, amount: u32) {
    send_units(name, sum, vec3u(0u, amount, 0u));
}

fn send_i32(name: u32, sum: u32, amount: i32) {
    send_units(name, sum, bitcast<vec3u>(vec3i(0, amount, amount >> 31u)));
}

fn send_f32(name: u32, sum: u32, amount: f32) {
    let is_valid = is_finite(amount) && abs(amount) <= 1e9;
    require_that(is_valid, BAD_GIFT);
    let size = select(0.0, abs(amount), is_valid);
    let units = vec3u(u32(rounded_at_random((size - floor(size)) * 4294967296.0)), u32(size), 0u);
    send_units(name, sum, select(units, negated(units), amount < 0.0));
}
