// Moves the body that is held. A wall stops each agent that it meets.

#import common/space
#import engine/each_live
#import engine/links/bodies

var<storage> handles: array<Handle>;
var<storage> grips: array<Grip>;
var<storage, read_write> positions: array<Positioned>;

fn update(slot: u32) {
    if root_of(handles[slot].entry) + 1u != grips[0].body {
        return;
    }
    var position = positions[slot].position + grips[0].shift;
    if WRAPPED {
        position = grid.origin.xy + onto_torus(position - grid.origin.xy);
    } else if !IS_OPEN {
        position = clamp(position, grid.origin.xy, grid.origin.xy + grid.size.xy);
    }
    positions[slot].position = position;
}
