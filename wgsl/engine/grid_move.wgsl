// Moves further columns into cell order.

#import engine/each_live

var<storage> tickets: array<vec2u>;

fn update(agent: u32) {
    copy_columns(agent, tickets[agent].y);
}
