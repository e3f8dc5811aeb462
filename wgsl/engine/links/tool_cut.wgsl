// Cuts the links that pass under the brush.

#import engine/each_live
#import engine/links/tool
#import engine/links/writing
#import engine/roster_reading

var<uniform> brush: Brush;
var<storage> positions: array<Positioned>;

fn position_at(end: u32) -> vec2f {
    return positions[row_word(entry_at(end), ROW_SLOT)].position;
}

fn update(link: u32) {
    let start = position_at(2u * link);
    let half = 0.5 * way_between(start, position_at(2u * link + 1u));
    let to_brush = way_between(start + half, brush.position);
    let along = clamp(dot(to_brush, half) / max(dot(half, half), 1e-20), -1.0, 1.0);
    if distance(to_brush, along * half) < brush.radius {
        cut_at(2u * link);
    }
}
