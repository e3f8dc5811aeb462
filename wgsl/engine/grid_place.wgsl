// Ranks each agent in its bucket by its previous index, which makes the sort stable, and moves
// the first columns there.

#import engine/each_live

var<storage> starts: array<u32>;
var<storage> members: array<u32>;
var<storage, read_write> tickets: array<vec2u>;

fn update(agent: u32) {
    let bucket = tickets[agent].x;
    let end = starts[bucket + 1u];
    var slot = starts[bucket];
    // At most 4,096 rounds, or the root of the population: see grid_refine.wgsl.
    for (var member = slot; member < end; member++) {
        slot += u32(members[member] < agent);
    }
    tickets[agent].y = slot;
    copy_columns(agent, slot);
    clear_claim(agent);
}
