// Growth and age, then death in a crowd or by splitting.

#import common/fate
#import engine/each_live
#import worlds/craigles/rules

var<storage> identities: array<Identity>;
var<storage> swarms: array<Swarm>;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> lives: array<Life>;
var<storage, read_write> marks: array<u32>;

fn update(agent: u32) {
    let age = lives[agent].age + STEP_SECONDS;
    lives[agent].age = age;
    bodies[agent].size = min(bodies[agent].size + params.body.growth * STEP_SECONDS, params.body.max_size);

    seed_random(identities[agent].id, PURPOSE_FATE);
    let luck = random_in_square();
    if swarms[agent].neighbours > params.crowding.limit && luck.x < params.crowding.chance {
        marks[agent] = mark(DEATH_CROWDING, 0u);
    } else if age >= params.mitosis.age && luck.y < params.mitosis.chance {
        marks[agent] = mark(DEATH_MITOSIS, 2u);
    } else {
        marks[agent] = mark(ALIVE, 0u);
    }
}
