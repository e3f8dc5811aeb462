//! 3D boids that are born, grow, split and die of crowding in a cube. They are thrown in from a
//! corner and fly in swarms. Each child's hue differs a little from its parent's, so families share
//! a colour.
//! @space(world.side, world.side, world.side) @centred @edges(world.edges) @reach(swarm.perception)
//! @founders(world.founders) @cull_above(world.cap) @arrivals(emitter.rate / scale)
//! @deaths(mitosis, crowding)
//! @require(world.founders <= world.cap) @require(emitter.min_speed <= emitter.max_speed)

struct Params {
    /// The base world.
    world: World,
    /// New Craigles, thrown in from one corner.
    emitter: Emitter,
    /// The three rules of flocking.
    swarm: Swarm,
    /// Size, speed and looks.
    body: Body,
    /// Two children replace their parent.
    mitosis: Mitosis,
    /// Death in a crowd.
    crowding: Crowding,
}

struct World {
    /// The side of the cube, which is centred on the origin. @default(100) @range(1, 10000)
    side: f32,
    /// The most Craigles. The excess is removed at random. @default(1000) @range(1, 10000000)
    cap: u32,
    /// How many start scattered through the cube. `population` sets both this and the cap.
    /// @default(0) @range(0, 10000000)
    founders: u32,
    /// Whether Craigles bounce off the cube's faces, or pass through to the opposite one.
    /// @choices(walls, wrap) @default(walls)
    edges: u32,
    /// The founders start in flocks about this far apart, each with one hue and heading. With 0
    /// they are scattered. @default(0) @range(0, 1000) @restart
    flock_spacing: f32,
}

struct Emitter {
    /// Births per second. @default(1) @range(0, 600) @unit(1/s)
    rate: f32,
    /// They are aimed within this angle of the centre. @default(45) @range(0, 180) @unit(°)
    spread: f32,
    /// The slowest that one starts. @default(30) @range(0, 1000) @unit(units/s)
    min_speed: f32,
    /// The fastest that one starts. @default(50) @range(0, 1000) @unit(units/s)
    max_speed: f32,
    /// The size that one starts with. @default(1) @range(0.01, 100)
    size: f32,
}

struct Swarm {
    /// Everyone within this distance is part of a Craigle's swarm. @default(10) @range(0.1, 1000)
    perception: f32,
    /// The pull toward the swarm's centre. It fades to nothing as the centre gets a perception
    /// away. @default(40) @range(0, 1000) @unit(units/s²)
    cohesion: f32,
    /// The strongest push away from those too close. @default(100) @range(0, 1000) @unit(units/s²)
    separation: f32,
    /// A member of the swarm is too close within this many times a Craigle's own size.
    /// @default(2) @range(0, 20)
    personal_space: f32,
    /// The fastest turn toward the swarm's mean heading. It leaves the speed unchanged.
    /// @default(200) @range(0, 3600) @unit(°/s)
    alignment: f32,
}

struct Body {
    /// How a Craigle is drawn. @choices(triangle, cube) @default(triangle)
    shape: u32,
    /// Size gained per second. @default(0.15) @range(0, 10) @unit(units/s)
    growth: f32,
    /// No Craigle grows past this. @default(20) @range(0.01, 100)
    max_size: f32,
    /// No Craigle flies faster than this. @default(1000) @range(1, 1000) @unit(units/s)
    max_speed: f32,
}

struct Mitosis {
    /// The age from which a Craigle can split. @default(2) @range(0, 600) @unit(s)
    age: f32,
    /// The chance per step that it then does. @default(0.2) @range(0, 1)
    chance: f32,
    /// A child's size, as a share of its parent's. @default(0.7) @range(0.01, 1)
    size_kept: f32,
    /// The most that a child's hue differs from its parent's. @default(10) @range(0, 180) @unit(°)
    hue_shift: f32,
    /// The most that a child's heading differs from its parent's.
    /// @default(30) @range(0, 180) @unit(°)
    turn: f32,
}

struct Crowding {
    /// A swarm of more than this many is a crowd. @default(100) @range(0, 100000)
    limit: u32,
    /// The chance per step to die in a crowd. @default(0.2) @range(0, 1)
    chance: f32,
}

struct Agent {
    position: vec3f,
    /// @range(0, 1000)
    size: f32,
    /// @range(-1e6, 1e6)
    velocity: vec3f,
    /// @range(0, 360) @unit(°)
    hue: f32,
    /// @range(0, 1e9) @unit(s)
    age: f32,
    neighbours: u32,
}

struct Senses {
    /// @sum
    offsets: vec3f,
    /// @sum
    members: f32,
    headings: vec3f,
    /// @sum
    push: vec3f,
}

fn launched(position: vec3f, heading: vec3f, age: f32) -> Agent {
    let speed = random_between(params.emitter.min_speed, params.emitter.max_speed);
    return Agent(position, params.emitter.size, heading * speed, 360.0 * random(), age, 0);
}

// Three numbers from 0 to 1 that all founders of a flock agree on.
fn flock_luck(flock: vec3f, salt: f32) -> vec3f {
    return fract(noise(3.7 * flock + salt + 0.5) * vec3f(37.0, 151.0, 619.0));
}

// Their ages are staggered, so that they do not all split at once.
fn found() -> Agent {
    var me = launched(random_position(), random_direction(), random() * params.mitosis.age);
    if params.world.flock_spacing > 0.0 {
        let flocks = max(round(world_size().x / params.world.flock_spacing), 1.0);
        let flock = floor((me.position / world_size() + 0.5) * flocks);
        let centre = ((flock + flock_luck(flock, 0.0)) / flocks - 0.5) * world_size();
        me.position = centre + random_direction() * params.swarm.perception * pow(random(), 0.33);
        me.velocity = length(me.velocity) * unit(flock_luck(flock, 1.0) - 0.5);
        me.hue = 360.0 * flock_luck(flock, 2.0).x;
    }
    return me;
}

fn arrive() -> Agent {
    let heading = random_in_cone(vec3f(1.0), radians(params.emitter.spread));
    return launched(-world_size() / 2.0, heading, 0.0);
}

fn meet(me: Agent, other: Agent, offset: vec3f, senses: ptr<function, Senses>) {
    senses.members += 1.0;
    senses.offsets += offset;
    senses.headings += unit(other.velocity);
    // A unit push, fading to nothing at the edge of the personal space.
    let per_space = 1.0 / max(params.swarm.personal_space * me.size, 1e-6);
    senses.push -= offset * max(inverseSqrt(max(dot(offset, offset), 1e-12)) - per_space, 0.0);
}

// `velocity` turned toward the unit vector `goal` by at most `angle`, at the same speed.
fn turned(velocity: vec3f, goal: vec3f, angle: f32) -> vec3f {
    if angle == 0.0 || all(goal == vec3f()) {
        return velocity;
    }
    let heading = unit(velocity);
    let agreement = dot(heading, goal);
    var side = goal - agreement * heading;
    // With the goal straight behind, any side will do.
    if agreement < 0.0 && dot(side, side) < 1e-8 {
        side = cross(heading, select(vec3f(0, 1, 0), vec3f(1, 0, 0), abs(heading.y) > 0.9));
    }
    let most = direction_at(angle);
    let between = unit(most.x * heading + most.y * unit(side));
    return length(velocity) * select(between, goal, agreement >= most.x);
}

fn act(me: ptr<function, Agent>, senses: Senses) {
    let swarm = params.swarm;
    let to_centre = senses.offsets / max(senses.members, 1.0);
    let cohesion = saturate(1.0 - length(to_centre) / swarm.perception) * unit(to_centre);
    let separation = senses.push / max(length(senses.push), 1.0);
    var velocity = me.velocity;
    velocity += (swarm.cohesion * cohesion + swarm.separation * separation) * STEP_SECONDS;
    velocity = turned(velocity, unit(senses.headings), radians(swarm.alignment) * STEP_SECONDS);
    velocity *= min(1.0, params.body.max_speed / max(length(velocity), 1e-6));

    let unchecked = me.position + velocity * STEP_SECONDS;
    let inside = clamp(unchecked, -world_size() / 2.0, world_size() / 2.0);
    let at_wall = select(inside, unchecked, params.world.edges == WRAP);
    me.position = 2.0 * at_wall - unchecked;
    me.velocity = select(velocity, -velocity, at_wall != unchecked);
    me.neighbours = u32(senses.members);
    me.size = min(me.size + params.body.growth * STEP_SECONDS, params.body.max_size);
}

fn settle(me: ptr<function, Agent>) {
    me.age += STEP_SECONDS;
    if me.neighbours > params.crowding.limit && chance(params.crowding.chance) {
        die(CROWDING);
    } else if me.age >= params.mitosis.age && chance(params.mitosis.chance) {
        die(MITOSIS);
        breed(2);
    }
}

fn born(child: ptr<function, Agent>) {
    let heading = random_in_cone(child.velocity, radians(params.mitosis.turn));
    child.velocity = heading * length(child.velocity);
    let shift = params.mitosis.hue_shift * random_between(-1.0, 1.0);
    child.hue = 360.0 * fract((child.hue + shift) / 360.0);
    child.size *= params.mitosis.size_kept;
    child.age = 0.0;
}

fn look(me: Agent) -> Look {
    // The first few would be specks in the empty cube, so they are drawn larger.
    let fullness = f32(population()) / (f32(params.world.cap) * world_scale());
    let size = me.size * mix(2.6, 1.0, sqrt(saturate(1.5 * fullness)));
    if params.body.shape == CUBE { return sized(cube(me.velocity, hue(me.hue / 360.0)), size); }
    return sized(arrow(me.velocity, hue(me.hue / 360.0)), size);
}
