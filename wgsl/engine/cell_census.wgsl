// The entry point of a kernel that counts or sums one field of a lattice. The kernel supplies
//
//     fn item_count() -> u32
//     fn add_item(item: u32)
//
// A choice has a record for each name from FIRST_CHOICE on. A number has one, and goes through `run`.

#import engine/reduction

var<private> run: Run;

@compute @workgroup_size(TILE_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = group_index(group) * TILE_ITEMS;
    if first >= item_count() {
        return;
    }
    begin_tile(lane, TILE_RECORDS);
    for (var item = first + lane; item < min(first + TILE_ITEMS, item_count()); item += TILE_THREADS) {
        add_item(item);
    }
    end_run(run);
    end_tile(lane, TILE_RECORDS, FIRST_WORD);
}
