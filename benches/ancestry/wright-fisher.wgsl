//! A neutral Wright-Fisher population of 64. In each step all die, and each child has drawn its
//! parent at random.
//! @space(64, 64) @founders(64) @capacity(64) @deaths(generation_over)

const SIZE = 64u;

struct Params {
    /// The key of the draws, which all agents must share. @default(random) @range(0, 1000000000) @restart
    key: array<u32, 2>,
}

struct Agent {
    position: vec2f,
    place: u32,
    first_child: u32,
}

fn found() -> Agent {
    return Agent(random_position(), id(), 0u);
}

fn scrambled(value: u32) -> u32 {
    var bits = (value ^ (value >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return bits ^ (bits >> 16u);
}

fn act(me: ptr<function, Agent>) {
    var litters = array<u32, 64>();
    let key = scrambled(scrambled(params.key[0] ^ scrambled(step_number())) + params.key[1]);
    var drawn = 0u;
    // Once in two thousand generations a parent would have an eighth child, which then draws again.
    for (var draw = 0u; drawn < SIZE; draw++) {
        let parent = scrambled(key ^ scrambled(draw)) % SIZE;
        if litters[parent] < 7u {
            litters[parent]++;
            drawn++;
        }
    }
    me.first_child = 0u;
    for (var other = 0u; other < me.place; other++) {
        me.first_child += litters[other];
    }
    breed(litters[me.place]);
    die(GENERATION_OVER);
}

fn born(child: ptr<function, Agent>, order: u32) {
    child.place = child.first_child + order;
}
