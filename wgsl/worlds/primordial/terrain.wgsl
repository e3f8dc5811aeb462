// What the land is like at a place, in this season.

#import common/random
#import worlds/primordial/land_shape
#import worlds/primordial/rules

var<storage> heights: array<f32>;
var<storage> soils: array<f32>;
var<storage> climates: array<f32>;

// After so many, any open land will do. A world that is nearly all sea gets some of its food there.
const MAX_TRIES = 64u;

// The height, then its slope.
fn height_at(around: Between) -> vec3f {
    let cells = around.cells;
    return blend(vec4f(heights[cells.x], heights[cells.y], heights[cells.z], heights[cells.w]), around.within);
}

// From -1 in the depth of winter to 1 in high summer. The equator and the poles have no seasons.
// The product wraps round once a year, so the year never drifts.
fn season_at(position: vec2f) -> f32 {
    return on_circle(unit_from_bits(clock.step.x * land.year_per_step)).y * on_circle(position.y / grid.size.y).y;
}

fn temperature_at(position: vec2f) -> f32 {
    return saturate(climates[land_cell_at(position)] + params.climate.temperature_swing * season_at(position));
}

// A random place on open land, as likely as it is fertile now.
fn scattered_place() -> vec2f {
    let swing = params.climate.food_swing;
    var found = random_in_square() * grid.size.xy;
    var position = found;
    for (var attempt = 0u; attempt < MAX_TRIES; attempt++) {
        let cell = land_cell_at(position);
        if heights[cell] > 0.0 && heights[cell] < RIDGE {
            found = position;
            if random_unit() * (1.0 + swing) < soils[cell] * (1.0 + swing * season_at(position)) {
                break;
            }
        }
        position = random_in_square() * grid.size.xy;
    }
    return found;
}
