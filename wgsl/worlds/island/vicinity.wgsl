// The patches that the terrain is drawn in, and the block of them round the camera's focus, which
// are drawn in full detail.

#import render/camera
#import worlds/island/archipelago

struct Tract {
    index: u32,
    island: Island,
    // Its first plot within the island's tile.
    first: vec2u,
}

fn patch_size() -> f32 {
    return f32(world.patch_side) * PLOT;
}

fn patch_in(square: vec2u) -> Tract {
    let index = square.y * world.patch_grid.x + square.x;
    if IS_CONTINUOUS {
        return Tract(index, island_in(0u, 0u), square * (world.patch_side - 1u));
    }
    return Tract(index, island_in(square.x, square.y), vec2u());
}

fn square_of(index: u32) -> vec2u {
    return vec2u(index % world.patch_grid.x, index / world.patch_grid.x);
}

fn patch_centre(tract: Tract) -> vec2f {
    return tract.island.corner + vec2f(tract.first) * PLOT + 0.5 * patch_size();
}

// The block's first column and row.
fn vicinity_start() -> vec2u {
    let island = island_at(camera.focus.xz);
    let focus = select(square_of(island.index), cell_at(island, camera.focus.xz) / (world.patch_side - 1u), IS_CONTINUOUS);
    return vec2u(clamp(vec2i(focus) - vec2i(VICINITY / 2u), vec2i(), vec2i(world.patch_grid - VICINITY)));
}

// In the last row, its index may be past the last patch's.
fn patch_nearby(member: u32) -> Tract {
    return patch_in(vicinity_start() + vec2u(member % VICINITY.x, member / VICINITY.x));
}

fn is_nearby(index: u32) -> bool {
    return all(square_of(index) - vicinity_start() < VICINITY);
}
