// Keeps a population's dispatch arguments in step with its roster.

#import common/launch
#import common/state

var<storage, read_write> roster: Roster;
var<storage, read_write> launches: Launches;

// The twin of `write_roster` in `engine/population.rs`.
fn launch_for_live() {
    launches.live = cover(roster.live);
    launches.tiles = fold(max(divide_up(roster.live, TILE_ITEMS), 1u));
}
