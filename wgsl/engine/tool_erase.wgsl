// Seals the fate of all who are under the brush.

#import engine/each_live
#import engine/fates

var<uniform> brush: Brush;
var<storage> positions: array<Positioned>;

fn update(agent: u32) {
    let position = position_of(positions[agent]);
    if distance(select(position.xy, position.xz, IS_LANDSCAPE), brush.position) < brush.radius {
        set_fate(agent, ERASED, 0u);
    }
}
