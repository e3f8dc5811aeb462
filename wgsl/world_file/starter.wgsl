//! A small flock to start from. Play it, change a rule, and save: the running world takes it up.

// The space is a rectangle whose edges wrap round. The names in brackets are parameters.
//! @space(width, height) @wrap @founders(count) @reach(sight)

// Each parameter is a slider in the window, and a key for --set and for scenario files.
struct Params {
    /// The number of creatures. @default(3000) @range(0, 1000000)
    count: u32,
    /// The world's width. @default(160) @range(10, 10000)
    width: f32,
    /// The world's height. @default(90) @range(10, 10000)
    height: f32,
    /// Creatures see each other within this distance. @default(3) @range(0, 20)
    sight: f32,
    /// Distance per step. @default(0.2) @range(0, 2)
    speed: f32,
    /// How strongly a creature turns the way that its neighbours go. @default(0.1) @range(0, 1)
    alignment: f32,
    /// How strongly it turns away from those that are close. @default(0.05) @range(0, 1)
    separation: f32,
}

// What each creature is. The inspector and --agents show these fields.
struct Agent {
    position: vec2f,
    heading: vec2f,
}

// What it finds out about its neighbours. It starts at zero in every step.
struct Senses {
    headings: vec2f,
    away: vec2f,
}

// Makes one creature at step 0.
fn found() -> Agent {
    return Agent(random_position(), random_direction());
}

// Runs for each neighbour in sight. `offset` points from me to the other.
fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
    senses.headings += other.heading;
    senses.away -= unit(offset) * (1.0 - length(offset) / params.sight);
}

// Runs for each creature in each step, after it has met its neighbours.
fn act(me: ptr<function, Agent>, senses: Senses) {
    let steering = params.alignment * unit(senses.headings) + params.separation * senses.away;
    me.heading = unit(me.heading + steering + 0.05 * random_direction());
    me.position += params.speed * me.heading;
}

// How it is drawn. Try disc(palette(2)), or sized(..., 1.5) around it.
fn look(me: Agent) -> Look {
    return arrow(me.heading, hue_of(me.heading));
}

/// A measure is a graph in the window and a column of --stats. @mean
fn eastward(me: Agent) -> f32 {
    return me.heading.x;
}
