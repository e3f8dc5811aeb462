// Makes each agent a body of its own, and finds the one whose id the brush has.

#import engine/each_live
#import engine/links/bodies

var<uniform> brush: Brush;
var<storage> handles: array<Handle>;
var<storage> identities: array<Identity>;
// Its slot, plus 1.
var<storage, read_write> held: array<atomic<u32>>;

fn update(slot: u32) {
    let entry = handles[slot].entry;
    atomicStore(&parents[entry], entry);
    if identities[entry].id.x == brush.choice {
        atomicMax(&held[0], slot + 1u);
    }
}
