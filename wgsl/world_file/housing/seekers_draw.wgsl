// Deals the empty cells to those who have none. Nobody enters yet, which would change the ranks.

#import world_file/housing/each_seeker

fn seek(slot: u32) {
    if was_homeless(slot) {
        let count = vacancies();
        sought[slot] = NO_CELL;
        // Always so, as a world has no room for more agents than cells.
        if homeless_ranks[slot] < count {
            sought[slot] = vacancy(shuffled(homeless_ranks[slot], count));
        }
    }
}
