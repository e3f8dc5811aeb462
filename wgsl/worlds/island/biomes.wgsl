// What kind of ground a plot is.

#import worlds/island/rules

const BIOME_SAND = 0u;
const BIOME_MEADOW = 1u;
const BIOME_FOREST = 2u;
const BIOME_ROCK = 3u;

// The sea floor is sand.
fn biome_of(ground: Ground) -> u32 {
    if ground.height <= params.terrain.beach {
        return BIOME_SAND;
    }
    if ground.height > params.terrain.rock {
        return BIOME_ROCK;
    }
    return select(BIOME_MEADOW, BIOME_FOREST, ground.moisture > params.terrain.forest);
}
