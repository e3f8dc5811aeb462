//! Kuramoto's fireflies: each has a rhythm of its own, and is drawn towards that of the whole
//! swarm. With a coupling above twice the spread, they come to flash together.
//! @space(160, 90) @founders(count)

struct Params {
    /// The number of fireflies. @default(8000) @range(0, 10000000)
    count: u32,
    /// How strongly the swarm draws each one. @default(2) @range(0, 10) @unit(1/s)
    coupling: f32,
    /// Half of all frequencies lie this near to the middle one.
    /// @default(0.5) @range(0, 2) @unit(rad/s) @restart
    spread: f32,
}

// A firefly flashes when its phase passes 0.
struct Agent { position: vec2f, phase: f32, frequency: f32 }

// The mean field. Its angle is the swarm's phase, and its length tells how well they agree.
struct Globals { field: vec2f }

// They gather in the bushes, and their frequencies follow a Lorentzian.
fn found() -> Agent {
    var at = random_position();
    while !chance(pow(noise(at / 12.0), 5.0)) { at = random_position(); }
    return Agent(at, random_between(-PI, PI), 3.0 + params.spread * tan(PI * (random() - 0.5)));
}

// One that lags behind the swarm hurries, and one that is ahead waits.
fn act(me: ptr<function, Agent>) {
    let pull = params.coupling * length(globals.field) * sin(angle_of(globals.field) - me.phase);
    me.phase = angle_of(direction_at(me.phase + (me.frequency + pull) * STEP_SECONDS));
    me.position += 0.02 * direction_at(sin(f32(id() % 997)) * time() + f32(id() % 991));
}

// Runs once, at the end of each step. So nobody has to look at everybody else.
fn update_globals(globals: ptr<function, Globals>, all: Measures) { globals.field = all.rhythm; }

// `lit` is 1 at the peak of a flash.
fn tint(lit: f32) -> vec3f { return mix(vec3f(0.006, 0.03, 0.03), vec3f(0.5, 0.42, 0.03), lit); }
fn lamp(lit: f32) -> Look { return glowing(sized(disc(tint(lit)), 0.09 + 0.07 * lit), lit); }
fn look(me: Agent) -> Look { return lamp(exp(5.0 * (cos(me.phase) - 1.0))); }

// The bushes light up when the swarm flashes.
fn bush(at: vec2f) -> f32 { return pow(noise(at / 12.0), 4.0) * noise(at) * exp(globals.field.x); }
fn ground(at: vec2f) -> vec3f { return vec3f(0.001, 0.002, 0.007) + 0.05 * hue(0.4) * bush(at); }

/// @mean
fn rhythm(me: Agent) -> vec2f { return direction_at(me.phase); }

/// 1 when all flash together, and near 0 when each keeps its own time. @derived
fn order(all: Measures) -> f32 { return length(all.rhythm); }
