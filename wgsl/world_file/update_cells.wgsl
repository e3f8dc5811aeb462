// The user's `update_cell`, at the end of a step.

#import world_file/cells

fn update_cell(index: u32, centre: vec3f, amounts: array<u32, STOCKS>) -> array<u32, STOCKS> {
    begin_cell(index, IN_UPDATE_CELL);
    var cell = cell_with(amounts);
    call_update_cell(&cell, lowered(centre));
    return commit_cell(index, cell);
}

fn end_cells(is_first: bool) {
    if is_first && atomicLoad(&totals[FAULT_OVERFLOWS]) != 0u {
        raise_fault(FAULT_DEPOSITS);
    }
    if is_first && !HAS_AGENTS {
        add_to_total(TOTAL_AGENT_STEPS, agent_counts.live);
    }
    report_cells(IN_UPDATE_CELL);
}
