// The cells of the land, which wrap like the torus.

#import common/space

// The twin of that in `land.rs`, which documents it.
struct LandShape {
    cells: vec2u,
    cells_per_unit: vec2f,
    plates: vec2f,
    year_per_step: u32,
    has_land_map: u32,
    has_climate_map: u32,
}

var<uniform> land: LandShape;

// Organisms wade through water down to this height, and climb up to the next.
const SHALLOWS = -0.1;
const RIDGE = 1.0;

fn land_cell_at(position: vec2f) -> u32 {
    let cell = min(vec2u(position * land.cells_per_unit), land.cells - 1u);
    return cell.y * land.cells.x + cell.x;
}

fn land_cell_middle(cell: u32) -> vec2f {
    return (vec2f(vec2u(cell % land.cells.x, cell / land.cells.x)) + 0.5) / land.cells_per_unit;
}

// The four cells round a point, in reading order, and where it lies between them.
struct Between {
    cells: vec4u,
    within: vec2f,
}

fn cells_around(position: vec2f) -> Between {
    let at = position * land.cells_per_unit + 0.5;
    let next = min(vec2u(at), land.cells);
    let low = select(next - 1u, land.cells - 1u, next == vec2u());
    let high = select(next, vec2u(), next == land.cells);
    return Between(vec4u(low.y, low.y, high.y, high.y) * land.cells.x + vec4u(low.x, high.x, low.x, high.x), fract(at));
}

// The value between four cells, then its rise per cell along x and y.
fn blend(corners: vec4f, within: vec2f) -> vec3f {
    let sides = mix(corners.xy, corners.zw, within.y);
    return vec3f(mix(sides.x, sides.y, within.x), sides.y - sides.x, mix(corners.z - corners.x, corners.w - corners.y, within.x));
}
