//! Sheep graze, and wolves hunt the sheep. Each boom of sheep feeds a boom of wolves, which then
//! starve, and the grass grows back. The graphs show the three cycles.
//! @space(width, height) @wrap @founders(count) @capacity(3 * count) @reach(wolves.reach)
//! @cell(1) @deaths(eaten, starvation)

struct Params {
    /// The animals at the start. @default(3000) @range(0, 1000000)
    count: u32,
    /// The meadow's width, in cells. @default(160) @range(4, 10000)
    width: f32,
    /// The meadow's height, in cells. @default(90) @range(4, 10000)
    height: f32,
    /// What a cell's grass gains in a step, up to 1. @default(0.002) @range(0, 0.1)
    regrowth: f32,
    /// The grazers.
    sheep: Sheep,
    /// The hunters.
    wolves: Wolves,
}

struct Sheep {
    /// Distance per step. @default(0.06) @range(0, 1)
    speed: f32,
    /// The grass that one eats in a step, which is also the energy that it gets.
    /// @default(0.02) @range(0, 1)
    bite: f32,
    /// Energy spent in a step. @default(0.005) @range(0, 0.1)
    upkeep: f32,
}

struct Wolves {
    /// Their share of the animals at the start. @default(0.08) @range(0, 1) @restart
    share: f32,
    /// Distance per step. @default(0.09) @range(0, 1)
    speed: f32,
    /// A wolf catches a sheep within this distance. @default(0.35) @range(0, 5)
    reach: f32,
    /// The energy in a sheep. @default(0.6) @range(0, 5)
    meal: f32,
    /// Energy spent in a step. @default(0.005) @range(0, 0.1)
    upkeep: f32,
}

struct Agent {
    position: vec2f,
    /// @choices(sheep, wolf)
    species: u32,
    /// An animal breeds at 2, and starves at 0. @range(0, 10)
    energy: f32,
    /// @range(-1, 1)
    heading: vec2f,
}

struct Cell {
    /// @regrow(regrowth, 1) @range(0, 1)
    grass: f32,
}

fn found() -> Agent {
    let species = select(SHEEP, WOLF, chance(params.wolves.share));
    return Agent(random_position(), species, random_between(0.5, 2.0), random_direction());
}

fn found_cell(position: vec2f) -> Cell { return Cell(noise(position / 10.0)); }

// Only a wolf looks for anyone.
fn reach(me: Agent) -> f32 { return select(0.0, params.wolves.reach, me.species == WOLF); }

fn meet(me: Agent, other: Agent, offset: vec2f) {
    if other.species == SHEEP { claim(-length(offset)); }
}

fn act(me: ptr<function, Agent>) {
    me.heading = unit(rotate(me.heading, 0.25 * random_normal()));
    me.position += me.heading * select(params.sheep.speed, params.wolves.speed, me.species == WOLF);
    if me.species == SHEEP { take_grass(me.position, params.sheep.bite); }
}

fn settle(me: ptr<function, Agent>, outcome: Outcome) {
    me.energy += outcome.taken.grass + f32(outcome.won) * params.wolves.meal;
    me.energy -= select(params.sheep.upkeep, params.wolves.upkeep, me.species == WOLF);
    if outcome.claimed {
        die(EATEN);
    } else if me.energy <= 0.0 {
        die(STARVATION);
    } else if me.energy >= 2.0 {
        breed(1);
    }
}

fn born(child: ptr<function, Agent>) {
    child.energy /= 2.0;
    child.heading = -child.heading;
}

fn after_birth(me: ptr<function, Agent>) { me.energy /= 2.0; }

fn look(me: Agent) -> Look {
    if me.species == WOLF { return glowing(sized(arrow(me.heading, palette(WOLF)), 0.6), 0.5); }
    return sized(disc(vec3f(0.62, 0.72, 0.85)), 0.28);
}

fn ground(position: vec2f) -> vec3f {
    return mix(vec3f(0.016, 0.01, 0.007), vec3f(0.012, 0.085, 0.02), sample(position).grass);
}

/// @mean
fn grass(cell: Cell) -> f32 { return cell.grass; }
