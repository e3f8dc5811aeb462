// Throws newborns in from one corner.

#import worlds/craigles/newcomer

fn launch() -> Launch {
    return Launch(grid.origin, random_in_cone(normalize(vec3f(1.0)), params.emitter.spread), 0.0);
}
