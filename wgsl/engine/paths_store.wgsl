// Puts the lengths of the paths into their lattice, in cells.

#import engine/paths

fn update_cell(index: u32, centre: vec3f, amounts: array<u32, STOCKS>) -> array<u32, STOCKS> {
    let length = atomicLoad(&lengths[index]);
    // In two parts, so that a whole number stays one.
    let cells = f32(length / STRAIGHT) + f32(length % STRAIGHT) / f32(STRAIGHT);
    var own = amounts;
    own[OWN_STOCK] = bitcast<u32>(select(cells, NO_PATH, length >= UNREACHED));
    return own;
}

fn end_cells(is_first: bool) {}
