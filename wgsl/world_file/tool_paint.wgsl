// Adds to one stock under the brush.

#import world_file/base

var<uniform> brush: Brush;

fn update_cell(index: u32, centre: vec3f, amounts: array<f32, STOCKS>) -> array<f32, STOCKS> {
    var painted = amounts;
    painted[PAINTED] += select(0.0, AMOUNT, distance(centre.xy, brush.position) < brush.radius);
    var cell = cell_with(painted);
    tidy_cell(&cell);
    return amounts_in(cell);
}
