// Cells with no rule of their own.

fn update_cell(cell: u32, centre: vec3f, amounts: Amounts) -> Amounts {
    return amounts;
}

fn end_cells(is_first: bool) {}
