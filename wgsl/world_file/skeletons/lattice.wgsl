// For every shader of a world with lattices.

#import world_file/sampling

fn cell_with(amounts: array<u32, STOCKS>) -> user_Cell {
    return user_Cell($amounts);
}

fn amounts_in(cell: user_Cell) -> array<u32, STOCKS> {
    return array($members);
}

// Brings each amount within its range. Returns 0, or a fault.
fn tidy_cell(cell: ptr<function, user_Cell>) -> u32 {
    var reason = 0u;
    $checks
    return reason;
}
