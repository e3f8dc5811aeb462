// Changes the column of the land that `PAINTED` numbers, under the brush.

#import common/dispatch
#import worlds/primordial/land_shape

var<uniform> brush: Brush;
var<storage, read_write> heights: array<f32>;
var<storage, read_write> soils: array<f32>;
var<storage, read_write> climates: array<f32>;

const OPEN_LAND = 0.3;
// What one touch adds in the middle of the brush.
const STROKE = 0.06;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let cell = item_index(group, lane);
    if cell >= land.cells.x * land.cells.y {
        return;
    }
    // A wall thinner than this would have gaps.
    let radius = max(brush.radius, 1.5 / land.cells_per_unit.x);
    let inward = 1.0 - length(across_torus(onto_torus(brush.position), land_cell_middle(cell))) / radius;
    if inward <= 0.0 {
        return;
    }
    let height = heights[cell];
    let change = select(-STROKE, STROKE, brush.choice == 0u) * smoothstep(0.0, 0.6, inward);
    if PAINTED == 1u {
        soils[cell] = saturate(soils[cell] + change);
    } else if PAINTED == 2u {
        climates[cell] = saturate(climates[cell] + change);
    } else if brush.choice == 0u {
        // Walls and seas slope, so that whoever is caught under the brush finds the way out.
        heights[cell] = max(height, mix(RIDGE, HEIGHTS.y, inward));
    } else if brush.choice == 1u {
        heights[cell] = select(OPEN_LAND, height, height > 0.0 && height < RIDGE);
    } else {
        heights[cell] = min(height, mix(SHALLOWS, HEIGHTS.x, inward));
    }
}
