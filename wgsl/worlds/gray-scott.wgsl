//! Two chemicals react and spread, after Gray and Scott, as Pearson (1993) simulated them. One
//! feeds on the other and makes more of itself, and grows into corals, spots or stripes.
//! @space(width, height) @wrap @cell(1) @smooth

struct Params {
    /// The cells along x. @default(400) @range(1, 8192)
    width: u32,
    /// The cells along y. @default(225) @range(1, 8192)
    height: u32,
    /// The rate at which u flows in, and both flow out. @default(0.0545) @range(0, 0.12)
    feed: f32,
    /// The rate at which v decays besides. @default(0.062) @range(0.03, 0.08)
    kill: f32,
}

// Patterns form because the food spreads twice as fast as what feeds on it.
struct Cell {
    /// The food. @diffuse(0.84) @range(0, 1)
    u: f32,
    /// @diffuse(0.42) @range(0, 1)
    v: f32,
}

// All is food, but for a few drops of v.
fn found_cell(position: vec2f) -> Cell {
    if noise(position / 9.0) > 0.86 { return Cell(0.5, random_between(0.2, 0.3)); }
    return Cell(1.0, 0.0);
}

// One u and two v become three v.
fn update_cell(cell: ptr<function, Cell>) {
    let reaction = cell.u * cell.v * cell.v;
    cell.u += params.feed * (1.0 - cell.u) - reaction;
    cell.v += reaction - (params.feed + params.kill) * cell.v;
}

// The ramp shows v, lit from the top left as if it were a height.
fn lit(v: f32, slope: f32) -> vec3f { return ramp(2.6 * v) * (0.1 + 2.4 * v) * exp(9.0 * slope); }
fn ground(at: vec2f) -> vec3f { return lit(sample(at).v, sample(at + 0.5).v - sample(at - 0.5).v); }
