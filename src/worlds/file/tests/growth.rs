//! Worlds that state no capacity, and so get more room as they need it.

use super::{rows, scenario, start};
use crate::gpu::Gpu;
use crate::platform::Wait;
use crate::simulation::{Simulation, Snapshot};
use crate::table::{Table, Values};
use crate::testing::gpu;

/// It has all that must outlast a halt in the middle of a step: claims, fates, takes and a pool.
fn colony(limits: &str) -> String {
    format!(
        "//! @space(400, 400) @wrap @founders(10) @reach(2) @cell(8) @deaths(eaten) {limits}
        struct Agent {{ position: vec2f, energy: f32, near: f32, memory: array<f32, 20> }}
        struct Senses {{ near: f32 }}
        struct Cell {{
            /// @diffuse(0.1) @regrow(0.5, 9)
            food: f32 }}
        fn found() -> Agent {{ var me: Agent; me.position = random_position(); return me; }}
        fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {{
            senses.near += other.energy;
            if chance(0.02) {{ claim(1.0); }}
        }}
        fn act(me: ptr<function, Agent>, senses: Senses) {{
            me.position += 5.0 * random_direction();
            me.near = senses.near;
            me.memory[step_number() % 20] = random();
            take_food(me.position, 1.0);
            if chance(0.35) {{ breed(1); }}
        }}
        fn settle(me: ptr<function, Agent>, outcome: Outcome) {{
            me.energy += outcome.taken.food;
            deposit_food(me.position, 0.1);
            if outcome.claimed {{ die(EATEN); }}
        }}"
    )
}

const DOUBLING: &str = "//! @space(10, 10) @founders(10)
    struct Agent { position: vec2f }
    fn found() -> Agent { return Agent(random_position()); }
    fn act(me: ptr<function, Agent>) { breed(1); }";

fn reopened(snapshot: Snapshot) -> Simulation {
    let file = tempfile::NamedTempFile::new().unwrap();
    snapshot.save(&file).unwrap();
    Simulation::restore(gpu(), &Snapshot::load(&file).unwrap()).unwrap()
}

#[test]
fn no_birth_is_refused_unless_the_file_states_a_capacity() {
    let mut simulation = start(DOUBLING, "");
    let censuses = simulation.record(10, 1).unwrap();
    let sizes = censuses.iter().map(|census| (census.population, census.refused_births));
    assert!(sizes.eq((0..=10).map(|step| (10 << step, 0))));
    assert!(rows(&mut simulation, ["id"]).into_iter().eq((0..10_240).map(|id| [f64::from(id)])));

    let mut capped = start(&DOUBLING.replace("@founders(10)", "@founders(10) @capacity(99)"), "");
    capped.step(10).unwrap();
    assert_eq!(capped.census().unwrap().population, 99);
}

#[test]
fn the_result_does_not_depend_on_when_the_room_grows() {
    for arrivals in ["", "@arrivals(9000)"] {
        let steps = if arrivals.is_empty() { 26 } else { 12 };
        let outcome = |mut simulation: Simulation| {
            simulation.step(steps - simulation.steps_begun()).unwrap();
            simulation.memory().check_canaries().wait().unwrap();
            let tree = format!("{:?}", simulation.tree().wait().unwrap());
            let log = simulation.take_records().map(|log| (log.births, log.deaths));
            (simulation.state_hash().unwrap(), simulation.census().unwrap().cells(), tree, log)
        };
        let watched = |limits: &str| {
            let mut simulation = start(&colony(&format!("{arrivals} {limits}")), "");
            simulation.track_lineage().unwrap();
            simulation.log_births_and_deaths().wait().unwrap();
            simulation
        };
        let roomy = outcome(watched("@capacity(100000)"));
        assert!(roomy.1[1].1 > Some(4500.0), "{:?}", roomy.1[1]);
        assert!(outcome(watched("")) == roomy);

        // Searches are then split over several submits.
        let mut slow = watched("");
        slow.aim_submits_at(0.3);
        assert!(outcome(slow) == roomy);

        let mut stopped = watched("");
        stopped.step(steps - 3).unwrap();
        let resumed = outcome(reopened(stopped.snapshot().unwrap()));
        assert!((resumed.0, &resumed.1, &resumed.2) == (roomy.0, &roomy.1, &roomy.2));
    }
}

#[test]
fn agents_that_are_added_always_have_room() {
    let mut simulation = start(&DOUBLING.replace("breed(1);", ""), "");
    let places = Table::new().with("x", Values::Floats(vec![1.0; 5000]));
    assert_eq!(simulation.add_agents(&places).unwrap().len(), 5000);
    simulation.step(2).unwrap();
    assert_eq!(rows(&mut simulation, ["x"])[10..], [[1.0]; 5000]);
}

#[test]
fn a_world_that_outgrows_the_gpu_stops_with_an_error() {
    let mut small: Gpu = gpu().clone();
    small.room.total = 4 << 20;
    let mut simulation = Simulation::new(&small, &scenario(DOUBLING, "").unwrap()).unwrap();
    let error = simulation.step(40).unwrap_err().to_string();
    assert!(error.contains("the population grows to") && error.contains("the budget"), "{error}");
    assert!(simulation.gpu_bytes() <= small.room.total);
    assert_eq!(simulation.snapshot().unwrap_err().to_string(), error);
}

#[test]
fn spare_room_leaves_memory_for_a_finer_grid() {
    let text = "//! @space(9000, 9000) @founders(2000) @reach(1)
        struct Agent { position: vec2f }
        fn found() -> Agent { return Agent(random_position()); }
        fn meet() {}
        fn act() { breed(select(0u, 1u, step_number() <= 2) + u32(step_number() == 3 && id() == 0)); }
        fn born(child: ptr<function, Agent>) { child.position = random_position(); }";
    let mut roomy = start(text, "");
    roomy.step(5).unwrap();
    assert_eq!(roomy.scenario().room.crowd, 8001);
    let mut tight: Gpu = gpu().clone();
    tight.room.total = reopened(roomy.snapshot().unwrap()).gpu_bytes() + 20_000;
    let mut simulation = Simulation::new(&tight, &scenario(text, "").unwrap()).unwrap();
    simulation.step(5).unwrap();
    assert_eq!(simulation.state_hash().unwrap(), roomy.state_hash().unwrap());
}
