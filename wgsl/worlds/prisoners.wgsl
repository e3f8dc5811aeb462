//! The prisoner's dilemma on a grid, after Nowak and May (1992). Each cell plays its neighbours,
//! and copies the best of them. Blue cells cooperate and red ones defect; green ones have just
//! begun to cooperate, and yellow ones to defect.
//! @space(width, width) @wrap @cell(1)

struct Params {
    /// The cells along each side. @default(201) @range(1, 16384)
    width: u32,
    /// What a defector gets from a cooperator. Two cooperators get 1 each, and all others nothing.
    /// @default(1.85) @range(1, 3)
    b: f32,
    /// The share that defects at the start, besides the cell in the middle.
    /// @default(0.1) @range(0, 1) @restart
    defectors: f32,
}

// What it does now, and for the picture what it did a step ago.
struct Cell { defects: bool, defected: bool }

fn found_cell(position: vec2f) -> Cell {
    return Cell(chance(params.defectors) || all(floor(position) == floor(world_centre())), false);
}

// What the cell at `offset` wins from itself and its eight neighbours: in x if it cooperates, and
// in y if it defects.
fn score(offset: vec2i) -> vec2f {
    var partners = f32(!neighbour(offset).defects);
    for (var i = 0; i < 8; i++) { partners += f32(!neighbour(offset + AROUND[i]).defects); }
    return partners * select(vec2f(1.0, 0.0), vec2f(0.0, params.b), neighbour(offset).defects);
}

// A cell takes the strategy with the highest score around it. A tie goes to the defectors.
fn update_cell(cell: ptr<function, Cell>) {
    var best = score(vec2i(0, 0));
    for (var i = 0; i < 8; i++) { best = max(best, score(AROUND[i])); }
    *cell = Cell(best.y >= best.x, cell.defects);
}

fn ground(position: vec2f) -> vec3f {
    let if_kind = select(vec3f(0.02, 0.16, 0.6), vec3f(0.05, 0.6, 0.45), sample(position).defected);
    let if_mean = select(vec3f(0.95, 0.6, 0.08), vec3f(0.2, 0.01, 0.03), sample(position).defected);
    return select(if_kind, if_mean, sample(position).defects);
}

/// The share of the cells that cooperate. @mean
fn cooperators(cell: Cell) -> bool { return !cell.defects; }
