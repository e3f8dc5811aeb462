// Chooses a state and a goal. The first need that applies wins.

#import common/claims
#import worlds/island/archipelago
#import worlds/island/rules

var<uniform> now: Now;
var<storage> signals: array<Signal>;
var<storage> natures: array<Nature>;
var<storage> handles: array<Handle>;
var<storage> identities: array<Identity>;
var<storage, read_write> minds: array<Mind>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> meals: array<Meal>;

struct Choice {
    state: u32,
    goal: vec2f,
}

// Short of the food, so that diners stand round it, but well inside its plot.
fn beside_food(place: vec2f, cell: vec2u) -> vec2f {
    const INSIDE = 0.4 * PLOT;
    let island = island_at(place);
    let spot = spot_in(island, cell);
    let middle = middle_of(island, cell);
    return clamp(spot + params.feeding.standoff * direction_2d(place - spot), middle - INSIDE, middle + INSIDE);
}

fn choose(agent: u32, own: Signal, met: Sights) -> Choice {
    let mind = minds[agent];
    let heading = motions[agent].heading;
    if met.threat != NO_TARGET {
        minds[agent].fear = 1.0;
        return Choice(STATE_FLEE, own.place + own.sight * direction_2d(own.place - signals[met.threat].place));
    }
    if mind.fear > 0.0 {
        return Choice(STATE_FLEE, own.place + own.sight * on_circle(heading));
    }
    if mind.sprint < 0.0 {
        return Choice(STATE_REST, own.place);
    }
    if met.mate != NO_TARGET && !has(own, PURSUING) {
        return Choice(STATE_MATE, signals[met.mate].place);
    }
    if met.prey != NO_TARGET {
        return Choice(STATE_PURSUE, signals[met.prey].place);
    }
    let drowsiness = kinds.sleepiness[species_of(own)] * (1.0 - now.daylight) * (1.0 - natures[agent].nocturnal);
    let is_hungry = has(own, PECKISH | HUNTS);
    if mind.hunger < drowsiness || (has(own, WOUNDED) && !is_hungry) {
        return Choice(STATE_REST, own.place);
    }
    if met.food != NO_TARGET {
        return Choice(STATE_FORAGE, beside_food(own.place, vec2u(met.food & 0xffffu, met.food >> 16u)));
    }

    let entry = handles[agent].entry;
    seed_random(identities[entry].id, PURPOSE_DECISION);
    let turn = random_signed() * params.motion.meander / 360.0;
    let meal = vec2f(meals[entry].meal_x, meals[entry].meal_z);
    if is_hungry && any(meal != world.corner) {
        let forgets = random_unit() * params.drives.memory_span < f32(params.senses.interval) * STEP_SECONDS;
        if !forgets && distance(meal, own.place) > params.senses.contact {
            return Choice(STATE_FORAGE, meal);
        }
        meals[entry] = Meal(world.corner.x, world.corner.y);
    }
    return Choice(STATE_WANDER, own.place + own.sight * on_circle(heading + turn));
}

fn decide(agent: u32, own: Signal, met: Sights) {
    let choice = choose(agent, own, met);
    let goal = clamp(choice.goal, world.corner, -world.corner);
    minds[agent].state = choice.state;
    motions[agent].goal_x = goal.x;
    motions[agent].goal_z = goal.y;
}
