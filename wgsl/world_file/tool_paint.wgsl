// Adds to one stock under the brush, or gives it the brush's value.

#import world_file/base

var<uniform> brush: Brush;

fn update_cell(index: u32, centre: vec3f, amounts: array<u32, STOCKS>) -> array<u32, STOCKS> {
    var painted = amounts;
    let is_under = distance(centre.xy, brush.position) < brush.radius;
    if ADDS {
        painted[PAINTED] = bitcast<u32>(bitcast<f32>(amounts[PAINTED]) + select(0.0, AMOUNT, is_under));
    } else {
        // However small the brush, it gets the cell at its middle.
        let middle = floor((brush.position - lattice.origin.xy) * lattice.cells_per_unit.xy);
        painted[PAINTED] = select(amounts[PAINTED], brush.choice, is_under || all(middle == vec2f(own_place.xy)));
    }
    var cell = cell_with(painted);
    tidy_cell(&cell);
    return amounts_in(cell);
}

fn end_cells(is_first: bool) {}
