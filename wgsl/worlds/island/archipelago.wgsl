// Where islands and plots lie. A place is a point (x, z) on the map.

#import common/hash

// The twin of that in `layout.rs`, which documents it.
struct Archipelago {
    corner: vec2f,
    islands: u32,
    columns: u32,
    rows: u32,
    side: u32,
    stagger: f32,
    radius: f32,
    plants: u32,
    algae: u32,
    soft_caps: vec3u,
    day_steps: u32,
    first_day_step: u32,
    patches: u32,
    patch_grid: vec2u,
    patch_side: u32,
}

var<uniform> world: Archipelago;

fn tile_size() -> f32 {
    return f32(world.side) * PLOT;
}

fn plots_per_island() -> u32 {
    return world.side * world.side;
}

// An island's number, and the corner of its tile.
struct Island {
    index: u32,
    corner: vec2f,
}

fn island_in(column: u32, row: u32) -> Island {
    let shift = vec2f(f32(row & 1u) * world.stagger, 0.0);
    return Island(row * world.columns + column, world.corner + shift + vec2f(f32(column), f32(row)) * tile_size());
}

fn island_numbered(index: u32) -> Island {
    return island_in(index % world.columns, index / world.columns);
}

// A place that no tile covers belongs to the nearest in its row.
fn island_at(place: vec2f) -> Island {
    let offset = clamp(place, world.corner, -world.corner) - world.corner;
    let row = min(u32(offset.y / tile_size()), world.rows - 1u);
    let column = u32(max(offset.x - f32(row & 1u) * world.stagger, 0.0) / tile_size());
    return island_in(min(column, min(world.columns, world.islands - row * world.columns) - 1u), row);
}

fn centre_of(island: Island) -> vec2f {
    return island.corner + 0.5 * tile_size();
}

// The column and row of the plot that a place lies in, or of the nearest in the tile.
fn cell_at(island: Island, place: vec2f) -> vec2u {
    return vec2u(clamp((place - island.corner) / PLOT, vec2f(), vec2f(f32(world.side - 1u))));
}

fn plot_in(island: Island, cell: vec2u) -> u32 {
    return (island.index * world.side + cell.y) * world.side + cell.x;
}

fn plot_at(place: vec2f) -> u32 {
    let island = island_at(place);
    return plot_in(island, cell_at(island, place));
}

fn middle_of(island: Island, cell: vec2u) -> vec2f {
    return island.corner + (vec2f(cell) + 0.5) * PLOT;
}

// Where a plot's food lies: off its middle, so that plants stand in no rows.
fn spot_in(island: Island, cell: vec2u) -> vec2f {
    const SCATTER = 0.7 * PLOT;
    let bits = mix_bits(plot_in(island, cell));
    return middle_of(island, cell) + SCATTER * (vec2f(f32(bits & 0xffffu), f32(bits >> 16u)) / 65536.0 - 0.5);
}
