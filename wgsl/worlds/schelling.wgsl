//! Schelling's segregation: whoever has too few neighbours of their own group moves house. Each
//! would gladly live in a minority, and yet the town falls apart into districts.
//! @space(width, width) @founders(count) @cell(1) @one_per_cell @turns(25)

struct Params {
    /// The side of the town, in houses. @default(40) @range(2, 10000)
    width: u32,
    /// The households. @default(1000) @range(0, 10000000)
    count: u32,
    /// How many of its eight neighbours a household wants to be of its own group.
    /// @default(3) @range(0, 8)
    wanted: u32,
}

struct Agent {
    position: vec2f,
    /// @choices(amber, teal) @colour(orange, green)
    species: u32,
    is_unhappy: bool,
}

fn found() -> Agent { return Agent(random_empty_cell(), id() % 2, false); }

// The neighbours of my own group, and all of them. Nobody lives beyond the town's walls.
fn neighbours(me: Agent) -> vec2u {
    var counts = vec2u();
    for (var i = 0; i < 8; i++) {
        let house = me.position + vec2f(AROUND[i]);
        if is_occupied(house) { counts += vec2u(u32(occupant(house).species == me.species), 1); }
    }
    return counts;
}

// The one rule.
fn act(me: ptr<function, Agent>) {
    me.is_unhappy = neighbours(*me).x < params.wanted;
    if me.is_unhappy { move_to(random_empty_cell()); }
}

// The run ends with the first step in which nobody wants to move.
fn update_globals(all: Measures) { if all.unhappy == 0.0 { stop(); } }

// Those who have just moved are pale.
const PAINT = array(vec3f(0.85, 0.33, 0.04), vec3f(0.01, 0.38, 0.3));
fn paint(me: Agent) -> vec3f { return PAINT[me.species] + 0.25 * f32(me.is_unhappy); }
fn look(me: Agent) -> Look { return sized(disc(paint(me)), 0.46); }

/// The share of a household's neighbours that are of its group, or 0 if it has none. @mean
fn alike(me: Agent) -> f32 { return f32(neighbours(me).x) / max(f32(neighbours(me).y), 1.0); }

/// @count
fn unhappy(me: Agent) -> bool { return me.is_unhappy; }
