// Each agent deposits an amount and demands one, and in a second dispatch takes its share. The
// stock is the second of two.

#import common/dispatch
#import engine/stock_changes
#import engine/trial

var<storage> wishes: array<vec4f>;
var<storage, read_write> results: array<vec2f>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let agent = item_index(group, lane);
    if agent >= trial.count {
        return;
    }
    let cell = lattice_cell(wishes[agent].xyz);
    let amount = wishes[agent].w;
    seed_rounding(agent, 1u);
    if TAKES {
        results[agent] = vec2f(stock_amount(cell, 1u), take_stock(cell, 1u, amount));
    } else {
        deposit_stock(cell, 0u, -amount);
        deposit_stock(cell, 1u, 0.5 * amount);
        demand_stock(cell, 1u, amount);
    }
}
