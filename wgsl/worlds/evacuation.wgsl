//! A crowd leaves a building by the shortest way, and the run ends with the last person out. Those
//! who walk freely are blue, and those in a jam are red. Paint walls, or drop a floor plan of your
//! own on the window. A step stands for a tenth of a second.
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

// `near` is 1 less the distance to the person in front, or 0 with nobody there.
struct Senses { push: vec2f, near: f32 }

// A corridor with a way out at each end, between two rows of rooms. All four quarters are alike.
fn found_cell(position: vec2f) -> Cell {
    let at = abs(position - world_centre());
    let inside = min(0.5 * world_size().x - at.x, 0.5 * world_size().y - at.y) - 3.0;
    let shell = inside < 0.5 && at.y > 0.5 * params.door;
    let rooms = at.y > 3.5 && abs(at.x % 9.5 - 4.75) > select(4.5, 1.0, at.y < 4.0);
    return Cell(inside > 0.0 && (shell || rooms), inside < -2.75, 0.0);
}

// People start wherever there is a way out, and at least 4 m of it.
fn found() -> Agent {
    var at = random_position();
    while sample(at).exit < 16.0 || sample(at).exit == NO_PATH { at = random_position(); }
    return Agent(at, towards_exit(at), 1.0);
}

// They keep their distance, and slow down behind others.
fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
    senses.push -= unit(offset) * exp((0.45 - length(offset)) / 0.1);
    if dot(unit(offset), me.heading) > 0.75 { senses.near = max(senses.near, 1 - length(offset)); }
}

// A shoulder at a wall turns and slows them. One who is pushed at a wall just follows the path.
fn act(me: ptr<function, Agent>, senses: Senses) {
    let arm = 0.3 * vec2f(-me.heading.y, me.heading.x);
    let shy = f32(sample(me.position - arm).wall) - f32(sample(me.position + arm).wall);
    let wish = towards_exit(me.position) + 10 * shy * arm + senses.push + 0.2 * random_direction();
    me.heading = unit(2.0 * me.heading + unit(wish));
    me.pace = mix(me.pace, (1 - 0.96 * smoothstep(0, 0.6, senses.near)) / (1 + 3 * abs(shy)), 0.3);
    let is_blocked = sample(me.position + 0.13 * me.heading).wall && !sample(me.position).wall;
    me.position += 0.13 * me.pace * select(me.heading, towards_exit(me.position), is_blocked);
    if sample(me.position).street { die(ESCAPE); }
}

fn update_globals(all: Measures) { if all.population == 0.0 { stop(); } }

fn tint(ease: f32) -> vec3f { return mix(vec3f(0.8, 0.09, 0.025), vec3f(0.1, 0.6, 1.0), ease); }
fn look(me: Agent) -> Look { return sized(disc(tint(smoothstep(0.05, 0.8, me.pace))), 0.17); }

// Ripples on the floor run towards the way out.
fn ripple(far: f32) -> f32 { return exp(-far / 80) * (1 + 0.4 * sin(far / 2 % TAU + 4 * time())); }
fn tile(cell: Cell) -> vec3f { return 0.007 * hue(0.6) + 0.02 * hue(0.48) * ripple(cell.exit); }
fn ground(at: vec2f) -> vec3f { return select(tile(sample(at)), vec3f(0.18), sample(at).wall); }
