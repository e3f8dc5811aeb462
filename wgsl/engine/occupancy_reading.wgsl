// The occupancy, for a shader that only reads it.

#import engine/occupancy

var<storage> occupancy: array<u32>;

fn occupancy_word(index: u32) -> u32 {
    return occupancy[index];
}
