// Gives newcomers their ids. They have no parents and remember no meal.

#import engine/newcomers
#import worlds/island/archipelago

var<storage, read_write> histories: array<History>;
var<storage, read_write> identities: array<Identity>;
var<storage, read_write> lineages: array<Lineage>;

fn welcome(slot: u32, id: vec2u) {
    histories[slot] = History(world.corner.x, world.corner.y, 0u, 0u);
    identities[slot] = Identity(id, NOBODY);
    lineages[slot] = Lineage(NOBODY, id);
}
