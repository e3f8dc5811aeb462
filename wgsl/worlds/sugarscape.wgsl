//! Epstein and Axtell's Sugarscape: foragers go to the best sugar in sight, and hoard what they
//! do not burn. Small differences of birth grow into large ones of wealth. The poor are blue, and
//! the rich are white.
//! @space(width, width) @wrap @founders(count) @capacity(count) @cell(1) @one_per_cell
//! @turns(turns) @deaths(starvation, old_age)

struct Params {
    /// The foragers. @default(250) @range(0, 10000000)
    count: u32,
    /// The side of the land, in cells. Its two hills repeat every 50. @default(50) @range(2, 10000)
    width: u32,
    /// The sugar that grows in a cell in one step. @default(1) @range(0, 4)
    regrowth: f32,
    /// The parts of a step. With 1, all choose at once, and many want the same cell.
    /// @default(25) @range(1, 100)
    turns: u32,
}

struct Agent {
    position: vec2f,
    /// How many cells it sees, along each axis. @range(0, 100)
    vision: u32,
    /// The sugar that it has hoarded. @range(0, 500)
    wealth: f32,
    /// The sugar that it burns in a step.
    upkeep: f32,
    steps_left: i32,
}

struct Cell { sugar: f32 }

// Two hills, with terraces that hold from 1 to 4.
fn fertility(at: vec2f) -> f32 {
    let from_top = min(distance(at % 50.0, vec2f(15, 35)), distance(at % 50.0, vec2f(35, 15)));
    return max(4.0 - floor(from_top / 5.5), 0.0);
}

fn found_cell(position: vec2f) -> Cell { return Cell(fertility(position)); }

// Sugar grows back, up to what the soil bears.
fn update_cell(cell: ptr<function, Cell>, position: vec2f) {
    cell.sugar = min(cell.sugar + params.regrowth, fertility(position));
}

// A whole number from `low` to `high`.
fn roll(low: u32, high: u32) -> f32 { return f32(low + random_below(high - low + 1)); }

fn found() -> Agent {
    return Agent(random_empty_cell(), u32(roll(1, 6)), roll(5, 25), roll(1, 4), i32(roll(60, 100)));
}

// The most sugar wins, among equals the nearest, and then chance.
fn appeal(at: vec2f, steps: f32) -> f32 { return 1000.0 * sample(at).sugar - steps + random(); }

// Look along both axes, and go to the best cell that is empty. `best` has its appeal as `z`.
fn act(me: ptr<function, Agent>) {
    var best = vec3f(me.position, appeal(me.position, 0.0));
    for (var steps = 1.0; steps <= f32(me.vision); steps += 1.0) {
        for (var way = 0; way < 4; way++) {
            let place = me.position + steps * vec2f(AROUND[way]);
            let offer = appeal(place, steps);
            if offer > best.z && is_empty(place) { best = vec3f(place, offer); }
        }
    }
    move_to(best.xy);
}

// Eat all that is here, whether or not the move has succeeded. Whoever dies is replaced.
fn settle(me: ptr<function, Agent>) {
    me.wealth += sample(me.position).sugar - me.upkeep;
    deposit_sugar(me.position, -sample(me.position).sugar);
    me.steps_left -= 1;
    if me.wealth <= 0.0 { die(STARVATION); }
    if me.steps_left < 0 { die(OLD_AGE); }
    if me.wealth <= 0.0 || me.steps_left < 0 { breed(1); }
}

// The newcomer inherits nothing.
fn born(child: ptr<function, Agent>) { *child = found(); }

fn look(me: Agent) -> Look {
    let rank = smoothstep(0.0, 200.0, me.wealth);
    return glowing(sized(disc(mix(vec3f(0.01, 0.3, 0.7), vec3f(1), rank)), 0.3 + rank / 6), rank);
}

// From night through plum to amber. Sampling a cell's middle keeps its edges sharp.
fn shade(x: f32) -> vec3f { return vec3f(0.55, 0.21, 0.02) * pow(vec3f(x), vec3f(2.3, 3.3, 0.5)); }
fn ground(at: vec2f) -> vec3f { return shade(max(sample(floor(at) + 0.5).sugar / 4.0, 0.1)); }

/// @histogram(501)
fn hoards(me: Agent) -> u32 { return u32(me.wealth); }

/// 0 when all own the same, and near 1 when one owns everything. @derived
fn gini(all: Measures) -> f32 { return all.hoards.gini; }
