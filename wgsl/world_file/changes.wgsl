// What the user's code adds to the lattice, and asks of it.

#import engine/stock_changes
#import world_file/rules

struct Wish {
    cell: u32,
    amount: f32,
}

var<private> wishes: array<Wish, STOCKS>;

fn finite_amount(amount: f32) -> f32 {
    misdeed = select(BAD_AMOUNT, misdeed, is_finite(amount));
    return select(0.0, amount, is_finite(amount));
}

fn deposit_at(cell: u32, stock: u32, amount: f32) {
    deposit_stock(cell, stock, finite_amount(amount));
}

fn take_at(cell: u32, stock: u32, amount: f32) {
    wishes[stock] = Wish(cell, finite_amount(amount));
}
