// What agents can do to a stock. It shows in the amounts from the next step on. A thread seeds
// the rounding first, and keeps each amount within MAX_AMOUNT.

#import common/math
#import common/rounding
#import engine/stock_cells

const MAX_AMOUNT = 1e9;

// Returns the carry.
fn add_to_word(word: u32, amount: u32) -> u32 {
    return u32(amount != 0u && add_to_change(word, amount) > ~amount);
}

fn mark_changed(cell: u32, units: vec2u) {
    if HAS_MARKS && any(units != vec2u()) {
        or_into_change(marks_word(cell), 1u << (cell % 32u));
    }
}

// For an amount that is not negative.
fn stock_units(amount: f32) -> vec2u {
    return vec2u(u32(rounded_at_random((amount - trunc(amount)) * STOCK_UNIT)), u32(amount));
}

// Returns 1 if the cell's sum has overflowed upwards, -1 if downwards, and otherwise 0. Whether it
// does depends on the agents' order, but the sum is right if those results add up to 0.
fn deposit_stock(cell: u32, stock: u32, amount: f32) -> i32 {
    let size = stock_units(abs(amount));
    let units = select(size, add_wide(~size, 1u), amount < 0.0);
    let word = deposits_word(cell, stock);
    mark_changed(cell, units);
    let whole = units.y + add_to_word(word, units.x);
    if whole == 0u {
        return 0;
    }
    let before = add_to_change(word + 1u, whole);
    // A signed sum has overflowed when its sign differs from those of both its terms.
    let overflows = ((before ^ (before + whole)) & (whole ^ (before + whole))) >= 0x80000000u;
    return select(0, select(1, -1, whole >= 0x80000000u), overflows);
}

// Asks for an amount that is not negative. Keep what this returns, and take it in a later dispatch.
fn demand_stock(cell: u32, stock: u32, amount: f32) -> f32 {
    let units = stock_units(amount);
    let word = demands_word(cell, stock);
    mark_changed(cell, units);
    add_to_word(word + 2u, add_to_word(word + 1u, units.y + add_to_word(word, units.x)));
    return amount_in(vec3u(units, 0u));
}

// The whole demand if there is enough for all, or else a share in proportion to it. The cell loses
// the sum of those when it is next rewritten.
fn take_stock(cell: u32, stock: u32, demand: f32) -> f32 {
    let word = demands_word(cell, stock);
    let low = vec2u(change_so_far(word), change_so_far(word + 1u));
    let demanded = amount_in(vec3u(low, change_so_far(word + 2u)));
    let amount = max(stock_amount(cell, stock), 0.0);
    if demanded <= amount || demanded <= demand {
        return min(demand, amount);
    }
    // A GPU may divide a few last places wrong, and a whole share must stay whole.
    let share = amount * (demand / demanded);
    return select(share, round(share), abs(share - round(share)) < 4e-7 * min(share, 65536.0));
}
