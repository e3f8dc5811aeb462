// The box that a grid covers. A 2D world has z = 0 and one layer of cells.

struct GridShape {
    origin: vec3f,
    // Covers the rounding of a position.
    slack: f32,
    size: vec3f,
    inverse_size: vec3f,
    cells: vec3u,
    cell_size: vec3f,
    cells_per_unit: vec3f,
}

var<uniform> grid: GridShape;

// Relative to the grid's corner. What lies outside belongs to the nearest cell.
fn in_grid(position: vec3f) -> vec3f {
    return clamp(position - grid.origin, vec3f(0.0), grid.size);
}

fn cell_count() -> u32 {
    return grid.cells.x * grid.cells.y * grid.cells.z;
}

// For any grid over the same box.
fn cell_in(shape: GridShape, position: vec3f) -> u32 {
    let cell = min(vec3u(in_grid(position) * shape.cells_per_unit), shape.cells - 1u);
    return (cell.z * shape.cells.y + cell.y) * shape.cells.x + cell.x;
}

fn cell_of(position: vec3f) -> u32 {
    return cell_in(grid, position);
}

// The shortest way from one point to another on a torus.
fn across_torus(start: vec2f, end: vec2f) -> vec2f {
    let offset = end - start;
    return offset - grid.size.xy * round(offset * grid.inverse_size.xy);
}

// In [0, size). A tiny negative coordinate would round up to the size itself.
fn onto_torus(position: vec2f) -> vec2f {
    let wrapped = position - grid.size.xy * floor(position / grid.size.xy);
    return select(wrapped, vec2f(0.0), (wrapped >= grid.size.xy) | (wrapped < vec2f(0.0)));
}
