// Gives newcomers their ids. They have no parents and remember no meal.

#import common/launch
#import common/math
#import common/state
#import worlds/island/archipelago

var<uniform> roster: Roster;
var<storage, read_write> histories: array<History>;
var<storage, read_write> identities: array<Identity>;
var<storage, read_write> lineages: array<Lineage>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let newcomer = item_index(group, lane);
    let slot = roster.previous + newcomer;
    if slot >= roster.live {
        return;
    }
    let id = add_wide(roster.first_new_id, newcomer);
    histories[slot] = History(world.corner.x, world.corner.y, 0u, 0u);
    identities[slot] = Identity(id, NOBODY);
    lineages[slot] = Lineage(NOBODY, id);
}
