// The user's `found_cell`.

#import world_file/cells

fn update_cell(index: u32, centre: vec3f, amounts: array<u32, STOCKS>) -> array<u32, STOCKS> {
    begin_cell(index, IN_FOUND_CELL);
    return commit_cell(index, call_found_cell(lowered(centre)));
}

fn end_cells(is_first: bool) {
    report_cells(IN_FOUND_CELL);
}
