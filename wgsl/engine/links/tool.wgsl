// What the tools for links share. They are for flat worlds.

#import common/space

fn way_between(start: vec2f, end: vec2f) -> vec2f {
    return select(end - start, across_torus(start, end), WRAPPED);
}
