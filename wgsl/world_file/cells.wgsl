// Checks what a rule has made of each cell. A thread may have many, so it reports only at its end.

#import world_file/rules

// The thread's first fault, if it has one, and that cell.
var<private> cell_fault: u32;
var<private> faulty_cell: u32;

fn begin_cell(index: u32, rule: u32) {
    begin_rule(index, rule);
    if HAS_LOOPS && (cell_fault != 0u || is_padding()) {
        rounds_left = 0;
    }
}

fn commit_cell(index: u32, after: user_Cell) -> array<u32, STOCKS> {
    var cell = after;
    let wrong_value = tidy_cell(&cell);
    let reason = select(own_fault(), wrong_value, own_fault() == 0u);
    if reason != 0u && cell_fault == 0u && !is_padding() {
        cell_fault = reason;
        faulty_cell = index;
    }
    return amounts_in(cell);
}

fn report_cells(rule: u32) {
    if cell_fault != 0u {
        own_slot = faulty_cell;
        report(rule, cell_fault, vec2u(faulty_cell, 0u));
    }
    end_rules();
}
