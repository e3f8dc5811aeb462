// Marks all who are under the brush.

#import common/fate
#import engine/each_live

var<uniform> brush: Brush;
var<storage> positions: array<Positioned>;
var<storage, read_write> marks: array<u32>;

fn update(agent: u32) {
    let is_under = distance(place_of(positions[agent]), brush.position) < brush.radius;
    marks[agent] = mark(select(ALIVE, ERASED, is_under), 0u);
}
