//! Each creature is steered by a neural network that it inherits, and only survival scores it.
//! The founders' networks are random. A creature that turns towards plants is yellow, one that
//! does not is blue, and one that lives on meat is red. Click one to see it think.
//! @space(width, height) @wrap @founders(count) @capacity(room * count) @reach(senses.range)
//! @cell(1) @deaths(starvation, old_age, eaten)
struct Params {
    count: u32, /// The creatures at the start. @default(2000) @range(0, 1000000)
    room: f32, /// The most creatures, as a multiple of that. @default(3) @range(1, 100)
    width: f32, /// The world's width, in cells. @default(224) @range(8, 10000)
    height: f32, /// The world's height, in cells. @default(126) @range(8, 10000)
    regrowth: f32, /// A cell's chance of a plant in a step. @default(0.004) @range(0, 0.1)
    meal: f32, /// The energy in a plant. @default(0.2) @range(0, 2)
    upkeep: f32, /// Energy spent in a step at rest, at size 1. @default(0.008) @range(0, 0.1)
    meat: f32, /// The share of a bite's energy that the biter gains. @default(0.7) @range(0, 1)
    tradeoff: f32, /// Above 1 a mixed diet pays badly, and below 1 well. @default(1.2) @range(0, 8)
    senses: Sensing, /// What the creatures can sense.
    mutation: Mutation, /// How far a child strays from its parent, as a standard deviation.
}
struct Sensing {
    plants: bool, /// They see plants. @default(true)
    creatures: bool, /// They see each other. @default(true)
    scent: bool, /// They smell what others have left. @default(true)
    range: f32, /// They see each other within this many cells. @default(4) @range(1, 16)
}
struct Mutation {
    weights: f32, /// In each weight of its network. @default(0.05) @range(0, 1)
    size: f32, /// In its size. @default(0) @range(0, 1)
    diet: f32, /// In its diet. @default(0) @range(0, 1)
}
struct Agent {
    position: vec2f, heading: vec2f, /// @range(-1, 1)
    colour: f32, /// What it shows to others. @range(-1, 1)
    memory: vec2f, /// @range(-1, 1)
    biting: bool, pain: f32, age: u32,
    energy: f32, /// @range(0, 10)
    size: f32, /// @gene @range(0.5, 2)
    diet: f32, /// From plants at 0 to meat at 1. @gene @range(0, 1)
    steers: f32, /// The share of its turning that went towards plants, of late. @gene @range(0, 1)
    /// Eight from each neuron to the next layer. @packed @range(-8, 8) @mutate(mutation.weights)
    weights: array<vec4f, 64>,
}
struct Cell {
    plants: f32, /// @range(0, 1)
    scent: f32, /// @diffuse(0.5) @decay(0.05) @range(0, 1)
}
struct Senses { near: vec4f, size: vec4f, colour: vec4f } // Left, ahead, right and behind.
struct Neurons {
    /// @neurons(plant_left, plant_ahead, plant_right, scent_left, scent_ahead, scent_right,
    /// near_left, near_ahead, near_right, near_behind, size_left, size_ahead, size_right,
    /// size_behind, colour_left, colour_ahead, colour_right, colour_behind, energy, pain,
    /// recall_1, recall_2, noise, bias)
    inputs: array<f32, 24>, hidden: array<f32, 8>,
    outputs: array<f32, 8>, /// @neurons(turn, thrust, bite, scent, colour, divide, keep_1, keep_2)
}
fn row(me: Agent, i: u32) -> mat2x4f { return mat2x4f(me.weights[2 * i], me.weights[2 * i + 1]); }
fn squashed(sums: mat2x4f) -> array<f32, 8> {
    let a = sums[0] / (1.0 + abs(sums[0])); let b = sums[1] / (1.0 + abs(sums[1]));
    return array(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w);
}
fn respond(me: Agent, inputs: array<f32, 24>) -> Neurons {
    var sums = mat2x4f(); // Most inputs are 0, and their weights need not be read.
    for (var i = 0u; i < 24; i++) { if inputs[i] != 0.0 { sums += inputs[i] * row(me, i); } }
    let hidden = squashed(sums); sums = mat2x4f();
    for (var i = 0u; i < 8; i++) { sums += hidden[i] * row(me, 24 + i); }
    return Neurons(inputs, hidden, squashed(sums));
}
fn around(me: Agent, angle: f32) -> vec2f { // The plants and the scent at an angle to its heading.
    let way = rotate(me.heading, angle); let close = sample(me.position + 1.5 * way);
    return vec2f(close.plants + 0.5 * sample(me.position + 2.5 * way).plants, close.scent);
}
fn feel(me: Agent, angle: f32) -> vec2f {
    return around(me, angle) * vec2f(f32(params.senses.plants), f32(params.senses.scent));
}
/// @network(weights)
fn think(me: Agent, s: Senses) -> Neurons {
    let left = feel(me, -0.8); let ahead = feel(me, 0.0); let right = feel(me, 0.8);
    return respond(me, array(left.x, ahead.x, right.x, left.y, ahead.y, right.y,
        s.near.x, s.near.y, s.near.z, s.near.w, s.size.x, s.size.y, s.size.z, s.size.w,
        s.colour.x, s.colour.y, s.colour.z, s.colour.w, me.energy / 2.0, clamp(me.pain, 0, 10),
        me.memory.x, me.memory.y, random_between(-1.0, 1.0), 1.0));
}
fn found() -> Agent {
    var me: Agent; me.size = 1; me.energy = 1;
    me.position = random_position(); me.heading = random_direction();
    for (var i = 0; i < 64; i++) { me.weights[i] = 2 * four_random() - 1; }
    me.steers = 0.5; return me;
}
fn four_random() -> vec4f { return vec4f(random(), random(), random(), random()); }
fn found_cell() -> Cell { return Cell(f32(chance(0.1)), 0.0); }
fn update_cell(cell: ptr<function, Cell>) { cell.plants += f32(chance(params.regrowth)); }
fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
    let ahead = dot(unit(offset), me.heading);
    let side = select(0u, 2u, me.heading.x * offset.y > me.heading.y * offset.x);
    let sector = select(select(side, 3u, ahead < -0.4), 1u, ahead > 0.9);
    let near = f32(params.senses.creatures) * (1.0 - length(offset) / params.senses.range);
    let is_nearest = (vec4u(0, 1, 2, 3) == vec4u(sector)) & (vec4f(near) > senses.near);
    senses.near = select(senses.near, vec4f(near), is_nearest);
    senses.size = select(senses.size, vec4f(near * (other.size - me.size)), is_nearest);
    senses.colour = select(senses.colour, vec4f(near * other.colour), is_nearest);
    if me.biting && ahead > 0.5 && length(offset) < 1.0 { claim(-length(offset)); }
}
fn act(me: ptr<function, Agent>, senses: Senses) {
    let out = think(*me, senses).outputs; let speed = 0.25 + 0.25 * out[THRUST];
    // Only a record, which no rule reads. A sharp turn and a clear difference count for most.
    let towards = out[TURN] * (around(*me, 0.8).x - around(*me, -0.8).x);
    me.steers = mix(me.steers, f32(towards > 0.0), 0.1 * abs(towards));
    me.heading = unit(rotate(me.heading, 0.8 * out[TURN])); me.position += speed * me.heading;
    me.colour = out[COLOUR]; me.memory = vec2f(out[KEEP_1], out[KEEP_2]);
    me.biting = out[BITE] > 0.0 && me.diet > 0.0;
    me.energy -= params.upkeep * (0.5 + 0.5 * me.size) + 0.01 * speed * speed;
    deposit_scent(me.position, 0.2 * max(out[SCENT], 0.0)); take_plants(me.position, 1.0);
    if me.energy > 2.5 - 0.5 * out[DIVIDE] { breed(1); }
}
fn skill(share: f32) -> f32 { return pow(max(share, 1e-9), params.tradeoff); }
fn wound(by: Agent, prey: Agent) -> f32 { // Hunters are tough, and so are the large.
    return min(skill(by.diet) * (1.0 - prey.diet) * by.size / prey.size, prey.energy);
}
fn settle(me: ptr<function, Agent>, outcome: Outcome) {
    var food = params.meal * outcome.taken.plants * skill(1.0 - me.diet); var loss = 0.0;
    if outcome.won { food += params.meat * wound(*me, outcome.prize); }
    if outcome.claimed { loss = wound(outcome.claimant, *me); }
    if loss > 0.0 && loss == me.energy { die(EATEN); }
    me.energy += food - loss; me.pain = select(0.0, 0.8 * me.pain, me.pain > 0.01) + loss; me.age++;
    if me.energy <= 0.0 { die(STARVATION); } else if me.age >= 1500 { die(OLD_AGE); }
}
fn born(child: ptr<function, Agent>) {
    child.size += params.mutation.size * random_normal();
    child.diet += params.mutation.diet * random_normal();
    child.energy /= 2.0; child.age = 0; child.heading = -child.heading;
}
fn after_birth(me: ptr<function, Agent>) { me.energy /= 2.0; }
/// The share of turning that goes to the side with more plants. By chance it is a half.
/// @mean @colour(yellow)
fn steering(me: Agent) -> f32 { return me.steers; }
/// @mean @colour(green)
fn plants(cell: Cell) -> f32 { return cell.plants; }
/// @mean @colour(red)
fn hunters(me: Agent) -> bool { return me.diet > 0.7; }

// The rest only draws.

fn radius_of(me: Agent) -> f32 { return 0.2 + 0.3 * me.size; }

fn look(me: Agent) -> Look {
    let seeks_plants = smoothstep(0.6, 0.75, me.steers);
    let grazer = mix(vec3f(0.08, 0.33, 0.95), vec3f(0.95, 0.72, 0.07), seeks_plants);
    let colour = mix(grazer, vec3f(0.95, 0.06, 0.03), smoothstep(0.3, 0.7, me.diet));
    let radius = radius_of(me);
    return sized(shaped(me.heading, colour * (0.8 + 0.2 * me.colour), 2.0 / radius), radius);
}

// Three beams show where it looks for plants. Each is as bright as what it sees.
fn draw_sight(me: Agent, point: vec2f, colour: vec3f) {
    let cells = length(point) * radius_of(me);
    let angle = angle_of(point);
    let beam = 0.8 * clamp(round(angle / 0.8), -1.0, 1.0);
    let to_beam = (abs(angle - beam) - 0.2) * length(point);
    if params.senses.plants && cells < 2.0 && to_beam < pixel_width() {
        let strength = 0.12 + 0.8 * around(me, beam).x * (1.0 - me.diet);
        shine(to_beam, colour * strength * (1.0 - 0.5 * cells) * (1.0 - 0.5 * cells));
    }
}

// A grazer is plump, with eyes at its sides. A hunter is lean, with long fins and fangs.
fn shape(me: Agent, point: vec2f, colour: vec3f) {
    draw_sight(me, point, colour);
    if length(point) > 2.5 { return; }
    // A bite sends sparks flying from its victim. They spread as the pain fades.
    let ray = abs(fract(angle_of(point) * 9.0 / TAU) - 0.5) * length(point);
    let spark = length(vec2f(3.0 * ray, length(point) - 2.0 + saturate(2.0 * me.pain))) - 0.45;
    shine(0.5 * spark, vec3f(2.0, 0.15, 0.08) * saturate(4.0 * me.pain - 0.1));
    let wag = 0.3 * sin(0.45 * f32(me.age % 14u) + 2.0 * max(point.x, -1.5));
    let bent = point + vec2f(0.0, wag * saturate(-0.6 * point.x));
    let side = vec2f(bent.x, abs(bent.y));
    let fierce = smoothstep(0.15, 0.7, me.diet);
    let tail = to_line(bent, vec2f(), vec2f(-2.2, 0.0), 0.5 + 0.21 * bent.x);
    let fin = to_line(side, vec2f(0.1, 0.4), vec2f(-0.6 - 0.4 * fierce, 0.9), 0.16 + 0.1 * side.x);
    fill(min(tail, fin), 0.5 * colour);
    let gape = select(0.12, 0.55, me.biting) * fierce;
    let tip = vec2f(0.7 + 1.1 * fierce, gape);
    let fang = to_line(side, vec2f(0.7, 0.3), tip, 0.28 - 0.13 * side.x);
    fill(fang, mix(colour, vec3f(1.0), select(0.2, 0.8, me.biting)));
    let body = to_ellipse(bent, vec2f(), vec2f(1.0 + 0.15 * fierce, 0.8 - 0.22 * fierce));
    fill(body, colour * (0.45 - body));
    // Its belly glows with its energy.
    shine(to_ellipse(bent, vec2f(-0.2, 0.0), vec2f(0.2, 0.12) * min(me.energy, 2.5)), 0.4 * colour);
    let eye = vec2f(0.55, 0.42 - 0.16 * fierce);
    fill(to_circle(side, eye, 0.25 - 0.07 * fierce), vec3f(0.9));
    fill(to_circle(side, eye + vec2f(0.08, 0.02), 0.13), vec3f(0.005));
}

// Each plant is a rosette of leaves, turned and shifted by chance. From afar it is a green haze.
fn ground(position: vec2f) -> vec3f {
    let far = smoothstep(0.15, 0.5, pixel_width());
    let plant = sample(floor(position) + 0.5).plants * (1.0 - far);
    if plant > 0.01 {
        let lot = fract(noise(floor(position)) * vec3f(1.0, 37.0, 1013.0));
        let point = fract(position) - 0.5 - 0.14 * (lot.yz - 0.5);
        let leaves = floor(5.0 + 3.0 * lot.z);
        let leaf = 1.001 - 2.0 * abs(fract(angle_of(point) * leaves / TAU + lot.x) - 0.5);
        let to_edge = length(point) - plant * (0.08 + (0.28 + 0.1 * lot.y) * pow(leaf, 0.7));
        let green = mix(vec3f(0.01, 0.15, 0.06), vec3f(0.06, 0.22, 0.025), lot.z);
        fill(0.6 * to_edge, green * (0.35 + 2.5 * length(point) * leaf + 0.3 * leaf));
    }
    let cell = sample(position);
    let haze = cell.plants * vec3f(0.006, 0.07, 0.018) * (0.12 + 0.88 * far);
    return vec3f(0.003, 0.005, 0.007) + haze + cell.scent * vec3f(0.05, 0.015, 0.13);
}
