// For every shader of a world with one agent to a cell.

#import engine/occupancy_$access
#import world_file/occupants

const READS_OCCUPANTS = $reads;
const COPY_WORDS = $words;

// For an entry of the pool plus 1.
fn copy_of(occupant: u32) -> user_Agent {
    let word = tiling.first_copy + (occupant - 1u) * COPY_WORDS;
    var agent: user_Agent;
    $loads
    return agent;
}
