// What agents can do to a stock. It shows in `stock_amounts` from the next step on.

#import common/math
#import engine/stock_cells

var<storage, read_write> stock_changes: array<atomic<u32>>;

fn add_to_sum(sum: u32, units: i32) {
    if units != 0 {
        let carry = u32(atomicAdd(&stock_changes[2u * sum], u32(units)) > ~u32(units)) - u32(units < 0);
        if carry != 0u {
            atomicAdd(&stock_changes[2u * sum + 1u], carry);
        }
    }
}

fn stock_units(amount: f32) -> i32 {
    return i32(round(clamp(amount, -32767.0, 32767.0) * STOCK_UNIT));
}

fn deposit_stock(cell: u32, stock: u32, amount: f32) {
    add_to_sum(change_sum(cell, stock), stock_units(amount));
}

// Asks for an amount. Keep what this returns, and take it in a later dispatch.
fn demand_stock(cell: u32, stock: u32, amount: f32) -> u32 {
    let units = max(stock_units(amount), 0);
    add_to_sum(change_sum(cell, stock) + 1u, units);
    return u32(units);
}

// The whole demand if there is enough for all, or else a share in proportion to it.
fn take_stock(cell: u32, stock: u32, demand: u32) -> f32 {
    let word = 2u * change_sum(cell, stock) + 2u;
    let demanded = vec2u(atomicLoad(&stock_changes[word]), atomicLoad(&stock_changes[word + 1u]));
    let units = rationed(demand, u32(clamp(stock_amounts[cell][stock], 0.0, 32767.0) * STOCK_UNIT), demanded);
    add_to_sum(change_sum(cell, stock), -i32(units));
    return f32(units) / STOCK_UNIT;
}

// What a demand gets of `amount`: its part of all that is `demanded`, rounded down.
fn rationed(demand: u32, amount: u32, demanded: vec2u) -> u32 {
    if demanded.y == 0u && demanded.x <= amount {
        return demand;
    }
    if demanded.y == 0u && demanded.x == demand {
        return amount;
    }
    // Long multiplication and division at once. `rest` stays below the sum of the demands.
    var share = 0u;
    var rest = vec2u();
    for (var bit = 0x40000000u; bit != 0u; bit >>= 1u) {
        share *= 2u;
        rest = vec2u(rest.x << 1u, (rest.y << 1u) | (rest.x >> 31u));
        share += reduce(&rest, demanded);
        rest = add_wide(rest, select(0u, amount, (demand & bit) != 0u));
        share += reduce(&rest, demanded);
    }
    return share;
}

// Takes `whole` off `rest` if it fits, and returns 1 if it did.
fn reduce(rest: ptr<function, vec2u>, whole: vec2u) -> u32 {
    let fits = rest.y > whole.y || (rest.y == whole.y && rest.x >= whole.x);
    *rest -= select(vec2u(), whole + vec2u(0u, u32(rest.x < whole.x)), fits);
    return u32(fits);
}
