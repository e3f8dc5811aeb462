//! Conway's Game of Life. A cell with three living neighbours is born, and one with two or three
//! lives on. A random soup boils down to still lifes, blinkers and gliders.
//! @space(width, height) @wrap @cell(1)

struct Params {
    /// The cells along x. @default(320) @range(1, 16384)
    width: u32,
    /// The cells along y. @default(180) @range(1, 16384)
    height: u32,
    /// The share of the cells that are alive at the start. @default(0.3) @range(0, 1) @restart
    density: f32,
}

// One switch takes one bit, so 32 cells share a word on the GPU.
struct Cell { alive: bool }

fn found_cell() -> Cell { return Cell(chance(params.density)); }

// All cells change at once: `neighbour` gives a cell as it was at the start of the step.
fn update_cell(cell: ptr<function, Cell>) {
    var crowd = 0;
    for (var i = 0; i < 8; i++) { crowd += i32(neighbour(AROUND[i]).alive); }
    // Three, or two if it is alive: 2 | 1 is 3. Without a choice to make, it is a fifth faster.
    cell.alive = (crowd | i32(cell.alive)) == 3;
}

// The living shade from blue to green across the world, on a night sky.
fn tint(position: vec2f) -> vec3f { return hue(0.62 - 0.14 * dot(position, 1.0 / world_size())); }
fn ground(at: vec2f) -> vec3f { return tint(at) * select(0.008, 0.8, sample(at).alive); }
