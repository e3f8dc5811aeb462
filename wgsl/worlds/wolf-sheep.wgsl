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
    /// @choices(sheep, wolf) @colour(white, orange)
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
    let radius = select(0.26, 0.32, me.species == WOLF) + 0.04 * min(me.energy, 2.0);
    return sized(shaped(me.heading, palette(me.species), 2.3), radius);
}

fn shape(me: Agent, point: vec2f, colour: vec3f) {
    // Both sides are alike.
    let side = vec2f(point.x, abs(point.y));
    if me.species == WOLF {
        let tail = vec2f(-1.9, 0.3 * sin(4.0 * (me.position.x + me.position.y) % TAU));
        fill(to_line(point, vec2f(-0.9, 0.0), tail, 0.2), 0.6 * colour);
        fill(to_ellipse(point, vec2f(), vec2f(1.2, 0.55)), colour * (0.45 + side.y));
        fill(to_line(side, vec2f(1.0, 0.25), vec2f(0.7, 0.55), 0.14), 0.3 * colour);
        fill(to_line(point, vec2f(1.1, 0.0), vec2f(1.7, 0.0), 0.45 - 0.45 * (point.x - 1.1)), colour);
        fill(to_circle(side, vec2f(1.35, 0.18), 0.08), vec3f(0.01));
    } else {
        let curls = 0.12 * abs(sin(4.5 * angle_of(point) % TAU));
        fill(to_ellipse(side, vec2f(1.1, 0.4), vec2f(0.14, 0.26)), 0.2 * colour);
        fill(to_ellipse(point, vec2f(1.15, 0.0), vec2f(0.5, 0.33)), 0.16 * colour);
        let fleece = to_ellipse(point, vec2f(-0.1, 0.0), vec2f(1.0, 0.75)) - curls;
        fill(fleece, colour * (0.6 - 0.5 * fleece));
    }
}

fn ground(position: vec2f) -> vec3f {
    // Close up, the grass grows in tufts.
    let tufts = (noise(position * vec2f(7.0, 3.0)) - 0.5) * saturate(1.0 - 5.0 * pixel_width());
    let grass = saturate(sample(position).grass * (1.0 + 1.1 * tufts));
    return mix(vec3f(0.022, 0.013, 0.007), vec3f(0.014, 0.11, 0.025), grass);
}

/// @mean @colour(green)
fn grass(cell: Cell) -> f32 { return cell.grass; }
