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

// The rest only draws, and counts the grass.

fn look(me: Agent) -> Look {
    let radius = select(0.26, 0.3, me.species == WOLF) + 0.04 * min(me.energy, 2.0);
    return sized(shaped(me.heading, palette(me.species), 2.5), radius);
}

fn draw_wolf(point: vec2f, stride: f32, fur: vec3f) {
    // Both sides are alike, but for the legs.
    let side = vec2f(point.x, abs(point.y));
    let swing = 0.35 * stride * sign(point.y);
    fill(to_line(side, vec2f(0.4, 0.3), vec2f(0.6 + swing, 0.68), 0.13), 0.25 * fur);
    fill(to_line(side, vec2f(-0.7, 0.3), vec2f(-0.8 - swing, 0.68), 0.13), 0.25 * fur);
    let tail = to_ellipse(point, vec2f(-1.7, 0.15 * stride), vec2f(0.7, 0.27));
    fill(tail, mix(0.5 * fur, vec3f(0.7), smoothstep(1.9, 2.1, -point.x)));
    fill(to_ellipse(point, vec2f(-0.15, 0.0), vec2f(1.05, 0.46)), fur * (0.3 + side.y));
    fill(to_line(side, vec2f(1.0, 0.25), vec2f(0.75, 0.66), 0.27 - 0.33 * side.y), 0.45 * fur);
    let snout = to_line(point, vec2f(1.2, 0.0), vec2f(1.75, 0.0), 0.17);
    fill(min(snout, to_circle(point, vec2f(1.1, 0.0), 0.42)), 0.85 * fur);
    let eyes = to_circle(side, vec2f(1.3, 0.2), 0.08);
    fill(min(eyes, to_circle(point, vec2f(1.85, 0.0), 0.12)), vec3f(0.01));
}

fn draw_sheep(point: vec2f, wool: vec3f) {
    let ears = to_ellipse(vec2f(point.x, abs(point.y)), vec2f(1.1, 0.4), vec2f(0.14, 0.28));
    fill(min(ears, to_ellipse(point, vec2f(1.15, 0.0), vec2f(0.52, 0.33))), 0.22 * wool);
    let curls = 0.8 * abs(fract(angle_of(point) * 9.0 / TAU) - 0.5);
    let fleece = to_ellipse(point, vec2f(-0.1, 0.0), vec2f(1.1, 0.88)) + curls * curls;
    fill(fleece, wool * (0.6 - 0.5 * fleece));
}

fn shape(me: Agent, point: vec2f, colour: vec3f) {
    if me.species == WOLF {
        draw_wolf(point, sin(TAU * fract(me.position.x + me.position.y) - PI), colour);
    } else {
        draw_sheep(point, colour);
    }
}

fn ground(position: vec2f) -> vec3f {
    let grass = sample(position).grass;
    // Close up, there are tufts of three blades, as tall as the grass has grown.
    let near = 1.0 - smoothstep(0.06, 0.15, pixel_width());
    if near > 0.0 {
        let row = floor(2.0 * position.y);
        let place = 2.0 * position + vec2f(0.37 * row % 1.0, 0.0);
        let lot = noise(floor(place));
        let root = vec2f(0.3 + 0.4 * lot, 0.9);
        let point = vec2f(abs(fract(place.x) - root.x), root.y - fract(place.y));
        let height = sqrt(grass) * (0.55 + 0.3 * fract(31.0 * lot));
        let upright = to_line(point, vec2f(), vec2f(0.0, height), 0.05);
        let blades = min(upright, to_line(point, vec2f(), vec2f(0.33, 0.7) * height, 0.05));
        shine(0.5 * blades, vec3f(0.03, 0.13, 0.02) * near * smoothstep(0.05, 0.6, grass));
    }
    return mix(vec3f(0.02, 0.014, 0.007), vec3f(0.012, 0.085, 0.02), sqrt(grass));
}

/// @mean @colour(green)
fn grass(cell: Cell) -> f32 { return cell.grass; }
