// Scatters founders through the cube, at staggered ages so that they do not all split at once.

#import worlds/craigles/newcomer

fn launch() -> Launch {
    let position = grid.origin + random_in_cube() * grid.size;
    let heading = random_in_cone(vec3f(0.0, 0.0, 1.0), 180.0);
    return Launch(position, heading, random_unit() * params.mitosis.age);
}
