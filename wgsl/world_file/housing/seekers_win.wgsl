// The winners enter their cells, and the others are marked for a scan.

#import world_file/housing/each_seeker

fn seek(slot: u32) {
    if wins_cell(sought[slot], bid_key(slot, MOVE)) {
        enter(slot, sought[slot]);
    } else {
        homeless[slot] = 1u;
    }
}
