// Each bids for the cell that it stands in.

#import world_file/housing/each_seeker

fn seek(slot: u32) {
    sought[slot] = bid_for(home_at(lifted(column_0[slot].position)), bid_key(slot, MOVE));
}
