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
fn fertility(position: vec2f) -> f32 {
    let place = position % 50.0;
    let from_top = min(distance(place, vec2f(15, 35)), distance(place, vec2f(35, 15)));
    return max(4.0 - floor(from_top / 5.5), 0.0);
}

fn found_cell(position: vec2f) -> Cell { return Cell(fertility(position)); }
fn update_cell(cell: ptr<function, Cell>, position: vec2f) {
    cell.sugar = min(cell.sugar + params.regrowth, fertility(position));
}

fn from_to(low: u32, high: u32) -> u32 { return low + random_below(high - low + 1); }
fn found() -> Agent {
    return Agent(random_empty_cell(), from_to(1, 6), f32(from_to(5, 25)), f32(from_to(1, 4)),
        i32(from_to(60, 100)));
}

// A place, with its appeal as `z`. The most sugar wins, among equals the nearest, and then chance.
fn offer(place: vec2f, steps: f32) -> vec3f {
    return vec3f(place, 1000.0 * sample(place).sugar - steps + random());
}
fn better(best: vec3f, other: vec3f) -> vec3f {
    return select(best, other, other.z > best.z && is_empty(other.xy));
}

// Look along both axes, and go to the best cell that is empty.
fn act(me: ptr<function, Agent>) {
    var best = offer(me.position, 0.0);
    for (var steps = 1.0; steps <= f32(me.vision); steps += 1.0) {
        let north = offer(me.position - vec2f(0.0, steps), steps);
        let south = offer(me.position + vec2f(0.0, steps), steps);
        let west = offer(me.position - vec2f(steps, 0.0), steps);
        let east = offer(me.position + vec2f(steps, 0.0), steps);
        best = better(better(better(better(best, north), south), west), east);
    }
    move_to(best.xy);
}

// Eat all that is here, whether or not the move has succeeded. Whoever dies is replaced.
fn settle(me: ptr<function, Agent>) {
    let harvest = sample(me.position).sugar;
    deposit_sugar(me.position, -harvest);
    me.wealth += harvest - me.upkeep;
    me.steps_left -= 1;
    if me.wealth <= 0.0 || me.steps_left < 0 {
        die(select(OLD_AGE, STARVATION, me.wealth <= 0.0));
        breed(1);
    }
}

// The newcomer inherits nothing.
fn born(child: ptr<function, Agent>) { *child = found(); }

fn look(me: Agent) -> Look {
    let rank = saturate(me.wealth / 160.0);
    let colour = mix(vec3f(0.01, 0.3, 0.7), vec3f(0.85, 0.95, 1.0), rank * rank);
    return glowing(sized(disc(colour), 0.24 + 0.22 * rank), rank * rank);
}

// From night through plum to amber. Sampling a cell's middle keeps its edges sharp.
fn shade(share: f32) -> vec3f {
    return vec3f(0.003, 0.002, 0.007) + vec3f(0.05, 0.004, 0.03) * share
        + vec3f(0.5, 0.21, -0.02) * share * share * share;
}
fn ground(position: vec2f) -> vec3f { return shade(sample(floor(position) + 0.5).sugar / 4.0); }

/// @histogram(501)
fn hoards(me: Agent) -> u32 { return u32(me.wealth); }

/// 0 when all own the same, and near 1 when one owns everything. @derived
fn gini(all: Measures) -> f32 { return all.hoards.gini; }
