// The block of islands round the camera's focus, which are drawn in full detail.

#import render/camera
#import worlds/island/archipelago

// Its first column and row.
fn vicinity_start() -> vec2u {
    let focus = island_at(camera.focus.xz).index;
    let first = vec2i(vec2u(focus % world.columns, focus / world.columns)) - vec2i(VICINITY / 2u);
    return vec2u(clamp(first, vec2i(), vec2i(vec2u(world.columns, world.rows) - VICINITY)));
}

// In the last row, its index may be past the last island's.
fn island_nearby(member: u32) -> Island {
    let start = vicinity_start();
    return island_in(start.x + member % VICINITY.x, start.y + member / VICINITY.x);
}

fn is_nearby(island: u32) -> bool {
    return all(vec2u(island % world.columns, island / world.columns) - vicinity_start() < VICINITY);
}
