// What several stages of Craigles share.

#import common/directions
#import common/space

var<uniform> params: Params;

const PURPOSE_NEWCOMER = 1u;
const PURPOSE_FATE = 2u;
const PURPOSE_CHILD = 3u;

fn inside_walls(position: vec3f) -> vec3f {
    return clamp(position, grid.origin, -grid.origin);
}
