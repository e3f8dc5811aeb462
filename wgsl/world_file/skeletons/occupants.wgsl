// For every shader of a world with one agent to a cell.

#import engine/occupancy_$access
#import world_file/occupants

const COPY_WORDS = $words;

fn copy_at(word: u32) -> user_Agent {
    var agent: user_Agent;
    $loads
    return agent;
}
