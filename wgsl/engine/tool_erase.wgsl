// Marks all who are under the brush.

#import common/fate
#import common/launch
#import common/state

var<uniform> roster: Roster;
var<uniform> brush: Brush;
var<storage> positions: array<Positioned>;
var<storage, read_write> marks: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let agent = item_index(group, lane);
    if agent < roster.live {
        let is_under = distance(place_of(positions[agent]), brush.position) < brush.radius;
        marks[agent] = mark(select(ALIVE, ERASED, is_under), 0u);
    }
}
