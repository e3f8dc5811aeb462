// Cells with no rule of their own.

fn update_cell(cell: u32, centre: vec3f, amounts: array<u32, STOCKS>) -> array<u32, STOCKS> {
    return amounts;
}

fn end_cells(is_first: bool) {}
