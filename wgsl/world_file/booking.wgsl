// Applies a turn's deposits and takes to the cells that it has touched.

#import engine/turn
#import world_file/rules
#import world_file/touching

// Beyond those of the hooks.
const BOOKING_PURPOSE = 2000u;

// Only the thread that has listed a cell comes here, so it needs no exchange.
fn drain_change(word: u32) -> u32 {
    let change = change_so_far(word);
    if change != 0u {
        clear_change(word);
    }
    return change;
}

fn amount_after_turn(cell: u32, stock: u32, amount: f32) -> f32 {
    var demands = vec3u();
    var deposits = vec2u();
    if ((DEMANDED_STOCKS >> stock) & 1u) == 1u {
        let word = demands_word(cell, stock);
        demands = vec3u(drain_change(word), drain_change(word + 1u), drain_change(word + 2u));
    }
    if ((DEPOSITED_STOCKS >> stock) & 1u) == 1u {
        let word = deposits_word(cell, stock);
        deposits = vec2u(drain_change(word), drain_change(word + 1u));
    }
    let own = with_deposits(with_demands(Booked(amount, 0.0), demands), deposits);
    return select(own.amount + own.change, sum_rounded_at_random(own.amount, own.change), is_slight(own));
}

// A round for each cell that the agent's rules have touched, and those have a budget.
fn book_cells(last: u32) {
    var link = last;
    while link != 0u {
        let cell = link - 1u;
        link = drain_change(link_word(cell)) & ~TOUCHED;
        seed_rounding(cell, BOOKING_PURPOSE + turn.index);
        var amounts = amounts_in_place(cell);
        for (var stock = 0u; stock < STOCKS; stock++) {
            if is_float_stock(stock) {
                amounts[stock] = bitcast<u32>(amount_after_turn(cell, stock, bitcast<f32>(amounts[stock])));
            }
        }
        var booked = cell_with(amounts);
        tidy_cell(&booked);
        store_in_place(cell, amounts_in(booked));
    }
    check_loops();
}
