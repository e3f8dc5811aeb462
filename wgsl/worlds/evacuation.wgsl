//! A crowd leaves a building by the shortest way, and the run ends with the last person out. Those
//! who walk freely are blue, and those in a jam are red. Paint walls, or drop a floor plan of your own
//! on the window. A step stands for a tenth of a second.
//! @space(width, height) @cell(0.25) @founders(count) @reach(1) @deaths(escape)

struct Params {
    /// The number of people. @default(1500) @range(0, 1000000)
    count: u32,
    /// The width of the site. @default(64) @range(20, 2000) @unit(m)
    width: f32,
    /// The height of the site. @default(36) @range(20, 2000) @unit(m)
    height: f32,
    /// The width of the two ways out. @default(2) @range(0.5, 6) @unit(m) @restart
    door: f32,
}

// Whoever reaches the street, at the edge of the site, is safe.
struct Cell {
    wall: bool,
    street: bool,
    /// @distance(street, wall)
    exit: f32,
}

// `pace` is the share of the full speed.
struct Agent { position: vec2f, heading: vec2f, pace: f32 }

// `block` grows from 0 to 1 as the person in front comes nearer.
struct Senses { push: vec2f, block: f32 }

// A corridor with a way out at each end, between two rows of rooms.
fn found_cell(position: vec2f) -> Cell {
    let from_middle = abs(position - world_centre());
    let inside = 0.5 * world_size() - 3.0 - from_middle;
    let shell = min(inside.x, inside.y) < 0.5 && from_middle.y > 0.5 * params.door;
    let rooms = from_middle.y > 3.5 && abs(from_middle.x % 9.5 - 4.75) > select(4.5, 1.0, from_middle.y < 4.0);
    return Cell(min(inside.x, inside.y) > 0.0 && (shell || rooms), min(inside.x, inside.y) < -2.75, 0.0);
}

// People start wherever there is a way out, and at least 4 m of it.
fn found() -> Agent {
    var position = random_position();
    while sample(position).exit < 16.0 || sample(position).exit == NO_PATH { position = random_position(); }
    return Agent(position, towards_exit(position), 1.0);
}

// They keep their distance, and slow down behind others.
fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
    senses.push -= unit(offset) * exp((0.45 - length(offset)) / 0.1);
    if dot(unit(offset), me.heading) > 0.75 { senses.block = max(senses.block, 1.0 - smoothstep(0.4, 1.0, length(offset))); }
}

// A shoulder at a wall turns and slows them. One who is pushed at a wall just follows the path.
fn act(me: ptr<function, Agent>, senses: Senses) {
    let way = towards_exit(me.position);
    let arm = 0.3 * vec2f(-me.heading.y, me.heading.x);
    let shy = 10.0 * arm * (f32(sample(me.position - arm).wall) - f32(sample(me.position + arm).wall));
    me.heading = unit(2.0 * me.heading + unit(way + shy + senses.push + 0.2 * random_direction()));
    me.pace = mix(me.pace, (1.0 - 0.96 * senses.block) / (1.0 + length(shy)), 0.3);
    let is_blocked = sample(me.position + 0.13 * me.heading).wall && !sample(me.position).wall;
    me.position += 0.13 * me.pace * select(me.heading, way, is_blocked);
    if sample(me.position).street { die(ESCAPE); }
}

fn update_globals(all: Measures) { if all.population == 0.0 { stop(); } }

fn look(me: Agent) -> Look { return sized(disc(mix(vec3f(0.8, 0.09, 0.025), vec3f(0.1, 0.6, 1.0), smoothstep(0.05, 0.8, me.pace))), 0.17); }

// Ripples on the floor run towards the way out.
fn ground(position: vec2f) -> vec3f {
    let light = exp(-sample(position).exit / 80.0) * (1.0 + 0.4 * sin(0.5 * sample(position).exit % TAU + 4.0 * time()));
    return select(vec3f(0.002, 0.003, 0.007) + light * vec3f(0.003, 0.02, 0.018), vec3f(0.16, 0.18, 0.24), sample(position).wall);
}
