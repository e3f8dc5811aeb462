// Those who were dealt a cell enter it.

#import world_file/housing/each_seeker

fn seek(slot: u32) {
    if was_homeless(slot) && sought[slot] != NO_CELL {
        enter(slot, sought[slot]);
    }
}
