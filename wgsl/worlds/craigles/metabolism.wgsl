// Growth and age, then death in a crowd or by splitting.

#import engine/each_live
#import engine/fates
#import worlds/craigles/rules

var<storage> handles: array<Handle>;
var<storage> identities: array<Identity>;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> lives: array<Life>;

fn update(agent: u32) {
    let life = lives[agent];
    let age = life.age + STEP_SECONDS;
    lives[agent].age = age;
    bodies[agent].size = min(bodies[agent].size + params.body.growth * STEP_SECONDS, params.body.max_size);

    let is_crowded = life.neighbours > params.crowding.limit;
    if !is_crowded && age < params.mitosis.age {
        return;
    }
    seed_random(identities[handles[agent].entry].id, PURPOSE_FATE);
    let luck = random_in_square();
    if is_crowded && luck.x < params.crowding.chance {
        set_fate(agent, DEATH_CROWDING, 0u);
    } else if age >= params.mitosis.age && luck.y < params.mitosis.chance {
        set_fate(agent, DEATH_MITOSIS, 2u);
    }
}
