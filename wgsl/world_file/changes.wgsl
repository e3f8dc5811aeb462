// What the user's code adds to the lattice, and asks of it.

#import engine/stock_changes
#import world_file/rules
#import world_file/touching

struct Wish {
    cell: u32,
    amount: f32,
}

var<private> wishes: array<Wish, STOCKS>;

// The amount, or 0 after a fault.
fn checked_amount(amount: f32) -> f32 {
    require_that(abs(amount) <= MAX_AMOUNT, AMOUNT_TOO_LARGE);
    require_that(is_finite(amount), BAD_AMOUNT);
    return select(0.0, amount, is_finite(amount) && abs(amount) <= MAX_AMOUNT);
}

fn deposit_at(cell: u32, stock: u32, amount: f32) {
    touch(cell);
    let overflow = deposit_stock(cell, stock, checked_amount(amount));
    if overflow != 0 {
        // Each sum has a weight of its own, so that only its own overflows can cancel.
        atomicAdd(&totals[FAULT_OVERFLOWS], u32(overflow) * (mix_bits(deposits_word(cell, stock)) | 1u));
    }
}

// Takes from one cell add up. The share of only one cell can be kept for `settle`.
fn take_at(cell: u32, stock: u32, amount: f32) {
    let earlier = wishes[stock];
    require_that(!(amount < 0.0), NEGATIVE_TAKE);
    let more = max(checked_amount(amount), 0.0);
    if more > 0.0 {
        touch(cell);
    }
    require_that(more == 0.0 || earlier.amount == 0.0 || earlier.cell == cell, SECOND_TAKE);
    wishes[stock] = Wish(select(earlier.cell, cell, more > 0.0), checked_amount(earlier.amount + more));
}
