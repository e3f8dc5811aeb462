//! Worms evolve from lone cells that cannot swim. No rule rewards length or speed: a swimmer just
//! reaches food that nobody has grazed. Each joint of a body bends in a wave, and water resists
//! sideways motion most, so a wave that travels down the body drives it. Long ones eat short ones.
//! @space(width, width) @wrap @density(3000 / 65536) @links @reach(1) @cell(1)
//! @deaths(eaten, starvation, old_age)

struct Params {
    /// The side of the sea, in cells. @default(256) @range(64, 8192)
    width: f32,
    /// Scales every bend. @default(1) @range(0, 1.5)
    muscle: f32,
    /// The share of a cell's speed along its body that the water takes in a step.
    /// @default(0.05) @range(0.05, 1)
    drag_along: f32,
    /// The same across its body. @default(0.6) @range(0.05, 1)
    drag_across: f32,
    /// The food that a patch gains in a step, on average. @default(0.00028) @range(0, 0.002)
    regrowth: f32,
    /// Whether a head eats the cells of much shorter bodies. @default(true)
    hunting: bool,
    /// The chance that a gene changes in an egg. @default(0.3) @range(0, 1)
    mutation: f32,
    /// Whether the genes for fins mutate too. @default(false)
    fins: bool,
    /// The share of a cell's sideways slip that full fins stop. @default(0.7) @range(0, 0.7)
    fin_grip: f32,
    /// The share of the founders that are eggs with genes which have evolved here.
    /// @default(0) @range(0, 1) @restart
    swimmers: f32,
}

struct Agent {
    position: vec2f,
    velocity: vec2f,
    /// It is never wrapped, so a joint's angle is a plain difference. @unit(rad)
    heading: f32,
    /// The angle that it wants at the joint in front. @unit(rad)
    bend: f32,
    energy: f32,
    /// What a head has put by for its egg.
    saved: f32,
    age: u32,
    /// Its place in the body, with 0 for a head. Then the cells behind it, and all of its body.
    place: u32, behind: u32, size: u32,
    /// The cells that a body grows to. @gene @range(1, 20)
    length: f32,
    /// How far a joint bends. @gene @range(0, 1)
    swing: f32,
    /// How far each joint lags behind the one in front. @gene @range(0, 2)
    lag: f32,
    /// How much it turns to the side with more food. @gene @range(-3, 3)
    steer: f32,
    /// The energy in an egg. @gene @range(0.3, 8)
    yolk: f32,
    /// The size of the fins at the head. @gene @range(0, 1)
    fore_fins: f32,
    /// And at the tail. @gene @range(0, 1)
    tail_fins: f32,
    /// It drifts from egg to egg, so kin look alike.
    hue: f32,
    // For measures alone: where it was last timed, how often that was, and its speed until then.
    mark: vec2f, marks: u32, pace: f32,
}

struct Senses { force: vec2f, torque: f32, gift: f32, behind: u32, size: u32 }

struct Cell { food: f32 }

// In steps: a stroke, a life, and the time over which speed is measured.
const PERIOD = 40u;
const LIFETIME = 1500u;
const WINDOW = 4u * PERIOD;

fn found() -> Agent {
    var me = Agent();
    me.position = random_position();
    me.heading = TAU * random();
    me.age = random_below(LIFETIME);
    me.hue = random();
    me.size = 1;
    let evolved = f32(chance(params.swimmers));
    me.energy = mix(0.3, 3.0, evolved);
    me.length = mix(1.0, 14.0, evolved);
    me.swing = 0.92 * evolved;
    me.lag = 0.73 * evolved;
    me.steer = 0.8 * evolved;
    me.yolk = mix(0.6, 2.2, evolved);
    return me;
}

// Food grows back fastest in blooms, which drift.
fn bloom(position: vec2f) -> f32 {
    let blooms = round(world_size() / 85.0) / world_size();
    let waves = sin(TAU * fract(blooms * (position - vec2f(0.3, 0.18) * time())) - PI);
    return (1.0 - 0.5 * waves.x) * (1.0 - 0.5 * waves.y);
}

// A sea with swimmers in it has been grazed.
fn found_cell(at: vec2f) -> Cell { return Cell(select(0.5, 0.3, params.swimmers > 0) * bloom(at)); }

fn update_cell(cell: ptr<function, Cell>, position: vec2f) {
    cell.food += params.regrowth * bloom(position) - 0.0004 * cell.food;
}

fn across(vector: vec2f) -> vec2f { return vec2f(-vector.y, vector.x); }
fn length_of(me: Agent) -> f32 { return f32(me.place + 1 + me.behind); }
fn rearness(me: Agent) -> f32 { return f32(me.place) / max(length_of(me) - 1.0, 1.0); }
fn fins(me: Agent) -> f32 { return mix(me.fore_fins, me.tail_fins, rearness(me)); }

// A spring joins the rear of one cell to the nose of the next, which made the link. Both work out
// the same pull, twist and gift of energy, with opposite signs.
fn meet_link(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
    let rearward = select(0.5, -0.5, is_source());
    let joint = -rearward * direction_at(me.heading);
    let pull = 0.8 * (offset + rearward * direction_at(other.heading) - joint);
    let bend = select(other.bend, -me.bend, is_source());
    senses.force += pull;
    senses.torque += 0.6 * (other.heading - me.heading - bend) + dot(across(joint), pull);
    senses.gift += 0.2 * (other.energy - me.energy);
    if is_source() { senses.size = other.size; } else { senses.behind += other.behind + 1; }
}

// Only the head of a body hunts, and the very young are safe.
fn reach(me: Agent) -> f32 { return f32(params.hunting && me.place == 0 && me.behind > 0); }

fn meet(me: Agent, other: Agent, offset: vec2f) {
    if other.age > 2 * PERIOD && 1.5 * length_of(other) <= length_of(me) { claim(-length(offset)); }
}

fn act(me: ptr<function, Agent>, senses: Senses) {
    let ahead = direction_at(me.heading);
    let side = across(ahead);
    me.age += 1;
    me.behind = senses.behind;
    me.size = select(senses.size, me.behind + 1, senses.size == 0);
    let bite = 0.02 * max(sample(me.position).food, 0.0);
    deposit_food(me.position, -bite);

    // A joint follows the wave, and leans to the side that tastes of more food.
    let richer = sample(me.position - 2.0 * side).food - sample(me.position + 2.0 * side).food;
    let wave = direction_at(TAU * f32(me.age % PERIOD) / f32(PERIOD) - me.lag * f32(me.place)).y;
    me.bend = f32(senses.size > 0) * params.muscle * (me.swing * wave + me.steer * richer);
    me.energy += bite + senses.gift - 0.002 - 0.001 * me.bend * me.bend - 0.0002 * fins(*me);

    let push = me.velocity + senses.force;
    let slip = (1.0 - params.drag_across) * (1.0 - params.fin_grip * fins(*me)) * dot(push, side);
    me.velocity = (1.0 - params.drag_along) * dot(push, ahead) * ahead + slip * side;
    me.position += me.velocity;
    me.heading += 0.45 * senses.torque;
    // The water jostles a lone cell.
    if me.size == 1 { me.position += 0.26 * (vec2f(random(), random()) - 0.5); }
    if step_number() % WINDOW == 0 {
        me.pace = f32(me.marks > 0) * length(offset_to(me.mark, me.position)) / f32(WINDOW);
        me.mark = me.position;
        me.marks += 1;
    }
}

// A tail grows until the body has its length, and a head saves for an egg.
fn settle(me: ptr<function, Agent>, outcome: Outcome) {
    me.energy += outcome.prize.energy + outcome.prize.saved;
    let grows = me.behind == 0 && f32(me.place + 2) <= me.length && me.energy > 0.3;
    let saving = f32(me.place == 0 && !grows) * clamp(me.energy - 0.4, 0.0, 0.03);
    me.energy -= saving;
    me.saved += saving;
    if outcome.claimed { die(EATEN); }
    else if me.energy <= 0.0 { die(STARVATION); }
    else if me.age >= LIFETIME { die(OLD_AGE); }
    else if grows || me.saved >= me.yolk { breed(1); }
}

// A change to a gene whose range is so wide.
fn change(span: f32) -> f32 { return f32(chance(params.mutation)) * 0.12 * span * random_normal(); }

fn hatch(egg: ptr<function, Agent>) {
    egg.energy = egg.saved - 0.03;
    egg.heading = TAU * random();
    egg.age = 0; egg.behind = 0; egg.size = 1;
    egg.length += change(19.0);
    egg.swing += change(1.0);
    egg.lag += change(2.0);
    egg.steer += change(6.0);
    egg.yolk += change(7.7);
    egg.fore_fins += change(2.0 * f32(params.fins));
    egg.tail_fins += change(2.0 * f32(params.fins));
    egg.hue += 0.04 * random_normal();
}

fn born(child: ptr<function, Agent>) {
    if child.saved >= child.yolk {
        hatch(child);
    } else {
        child.energy = (child.energy - 0.03) / 2.0;
        child.place += 1;
        link_to_parent();
    }
    child.position -= direction_at(child.heading);
    child.velocity = vec2f(); child.saved = 0.0; child.marks = 0; child.pace = 0.0;
}

fn after_birth(me: ptr<function, Agent>) {
    if me.saved >= me.yolk { me.saved = 0.0; } else { me.energy = (me.energy - 0.03) / 2.0; }
}

// The rest only draws and measures.

// A body swells behind its head, and tapers to its tail.
fn girth(me: Agent) -> f32 {
    let rear = rearness(me) * min(0.2 * f32(me.size), 1.0);
    let trunk = 0.36 + rear * (0.9 + rear * (0.7 * rear - 1.87));
    return select(trunk, 0.55, me.place == 0) * min(0.65 + 0.04 * f32(me.size), 1.2);
}

// From azure through rose to gold. Light runs down a body with its stroke.
fn colour_of(me: Agent) -> vec3f {
    let tint = hue(0.85 + 0.28 * direction_at(TAU * me.hue + 1.1 * rearness(me)).x);
    return (tint + 0.09) * (0.45 + 0.4 * saturate(2.5 * me.energy) + 0.3 * me.bend);
}

fn skin(me: Agent) -> Look { return sized(line(colour_of(me)), girth(me)); }
fn look_link(a: Agent, b: Agent) -> Look { return tapered(skin(a), skin(b)); }

fn look(me: Agent) -> Look {
    let extent = select(1.0 + (0.4 + 1.6 * sqrt(fins(me))) / girth(me), 3.0, me.place == 0);
    return sized(shaped(direction_at(me.heading), colour_of(me), extent), girth(me));
}

// What lies on the skin, and beside it. Both sides are alike.
fn shape(me: Agent, point: vec2f, colour: vec3f) {
    let side = vec2f(point.x, abs(point.y));
    if me.size == 1 {
        shine(length(point) - 1.3, colour * (0.08 + 0.12 * pow(dot(point, point), 3.0)));
        fill(length(point) - 0.5, 1.6 * colour);
    } else if me.place == 0 {
        let feeler = abs(distance(side, vec2f(0.6, 2.4)) - 2.0) - 0.05;
        shine(max(feeler, max(0.9 - side.x, side.y - 1.7)), colour);
        shine(to_circle(side, vec2f(2.45, 1.7), 0.16), colour + 1.0);
        fill(to_ellipse(side, vec2f(0.35, 0.58), vec2f(0.36, 0.27)), vec3f(0.004));
        fill(to_circle(side, vec2f(0.45, 0.55), 0.1), vec3f(1.5));
    } else {
        let span = (0.25 + 1.1 * sqrt(fins(me))) / girth(me);
        let swept = rotate(side - vec2f(0.0, 0.8), -0.7 - 0.5 * me.bend * sign(point.y));
        let radii = vec2f(0.1 + 0.3 * sqrt(fins(me)), 0.8) * span;
        let fin = to_ellipse(swept, vec2f(0.0, 0.6 * span), radii);
        shine(max(fin, 0.95 - side.y), colour * (0.1 + 0.2 * swept.y / span));
        shine(length(point) - 0.24, (colour + 0.4) * (0.1 + me.bend * me.bend));
    }
}

// Food is a haze of plankton, in which motes show close up.
fn ground(position: vec2f) -> vec3f {
    let ripple = vec2f(noise(0.9 * position), noise(0.9 * position + 99.0)) - 0.5;
    let food = tanh(1.7 * max(sample(position + 0.8 * ripple).food, 0.0));
    let spot = floor(1.5 * position);
    let mote = (spot + 0.2 + 0.6 * vec2f(noise(spot), noise(-spot))) / 1.5;
    let sparkle = food * food * pow(noise(spot + 7.0), 4.0) * saturate(1.5 - 6.0 * pixel_width());
    shine(to_circle(position, mote, 0.06), sparkle * vec3f(0.3, 1.2, 1.0));
    return vec3f(0.0006, 0.001, 0.004) + food * food * vec3f(0.003, 0.03 + 0.06 * food, 0.1);
}

/// The share of the cells that are in bodies of three or more. @mean
fn in_bodies(me: Agent) -> bool { return me.size >= 3; }

/// The cells in a cell's body. @mean
fn body_size(me: Agent) -> u32 { return me.size; }

/// The cells that have lived through the last window. @count
fn timed(me: Agent) -> bool { return me.marks > 1; }

/// @sum
fn paces(me: Agent) -> f32 { return me.pace; }

/// A cell's net distance in that window, for each step. @derived
fn speed(all: Measures) -> f32 { return all.paces / max(all.timed, 1.0); }
