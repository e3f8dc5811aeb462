// A Craigle that splits dies, and leaves two smaller ones that veer off in slightly other hues.

#import worlds/craigles/rules

fn on_birth(child: u32, parent: u32, id: vec2u) {
    seed_random(id, PURPOSE_CHILD);
    let inherited = motions[child];
    let heading = random_in_cone(direction_3d(inherited.velocity), params.mitosis.turn);
    let hue = inherited.hue + params.mitosis.hue_shift * random_signed();
    motions[child] = Motion(heading * length(inherited.velocity), 360.0 * fract(hue / 360.0));
    bodies[child].size *= params.mitosis.size_kept;
    lives[child].age = 0.0;
}

fn after_births(parent: u32) {}
