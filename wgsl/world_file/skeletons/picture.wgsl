// The user's `look` and `ground`, or what stands in for them.

#import world_file/canvas
#import world_file/reach

const HAS_DISCS = $discs;
const HAS_CUBES = $cubes;
const HAS_SHAPES = $shapes;
const IS_SMOOTH = $smooth;

fn look_of(me: user_Agent) -> helper_Look {
    return $look;
}

fn ground_at(position: Place) -> vec3f {
    return $ground;
}
