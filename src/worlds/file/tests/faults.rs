//! Rules that go wrong while they run.

use super::{rows, scenario, start};
use crate::gpu::Buffer;
use crate::platform::Wait;
use crate::simulation::Simulation;
use crate::testing::gpu;

/// `act` runs `mistake` for agent 7 from step 3.
fn world(mistake: &str, rest: &str) -> String {
    format!(
        "//! @space(9, 9) @founders(300) @reach(1) @deaths(age) @cell(1)
        struct Cell {{ food: f32 }}
        fn settle(me: ptr<function, Agent>) {{}}
        struct Agent {{ position: vec2f, energy: f32,
            /// @choices(calm, wild)
            mood: u32 }}
        fn found() -> Agent {{ return Agent(random_position(), 1.0, CALM); }}
        fn meet(me: Agent, other: Agent) {{}}
        fn act(me: ptr<function, Agent>) {{
            let huge = me.energy * 3e38;
            if id() == 7 && step_number() >= 3 {{ {mistake} }}
        }}
        {rest}"
    )
}

#[test]
fn a_fault_names_its_field_agent_and_step_and_leaves_the_state_whole() {
    for (mistake, words) in [
        ("me.energy = huge * huge;", "makes `energy` NaN or infinite"),
        ("me.position.x = bitcast<f32>(id() | 0x7fc00000u);", "makes `position` NaN or infinite"),
        ("me.position.y = huge;", "puts `position` far outside the space"),
        ("me.mood = id();", "sets `mood` to none of its choices"),
        ("breed(id() + 1);", "asks for more than 7 children"),
        ("breed(4); breed(4);", "asks for more than 7 children"),
        ("deposit_food(me.position, huge);", "deposits or takes an amount beyond the limit of 1e9"),
        ("chance(bitcast<f32>(id() | 0x7fc00000u));", "gives `chance` a probability that is NaN"),
        (
            "me.energy = noise(vec2f(huge * huge));",
            "uses a lattice or `noise` at a position that is NaN or infinite",
        ),
        ("take_food(me.position, -1.0);", "takes a negative amount"),
        (
            "take_food(vec2f(), 1.0); take_food(vec2f(5.0), 2.0);",
            "takes from two cells of one lattice in one step",
        ),
        (
            "deposit_food(vec2f(huge * huge), 1.0);",
            "uses a lattice or `noise` at a position that is NaN or infinite",
        ),
        (
            "me.energy = sample(vec2f(huge * huge)).food;",
            "uses a lattice or `noise` at a position that is NaN or infinite",
        ),
        ("die(id());", "gives `die` a cause that `@deaths` does not list"),
        (
            "while huge > 0.0 { me.energy += 1.0; }",
            "has a loop that does not end within its budget of rounds",
        ),
        (
            "loop { for (var i = 0; i < 2; i++) { continue; } }",
            "has a loop that does not end within its budget of rounds",
        ),
    ] {
        let mut simulation = start(&world(mistake, ""), "");
        let before = rows(&mut simulation, ["x", "y", "energy", "mood"]);
        let error = simulation.step(20).unwrap_err().to_string();
        assert_eq!(error, format!("mine.wgsl: `act` {words}, for agent 7, in step 3"));
        assert_eq!(rows(&mut simulation, ["x", "y", "energy", "mood"]), before);
    }
}

#[test]
fn a_fault_harms_nobody_else_and_ends_the_run_in_its_step() {
    let text = "//! @space(9, 9) @founders(2000) @deaths(hunger)
        struct Agent { position: vec2f, age: f32, energy: f32 }
        fn found() -> Agent { return Agent(random_position(), 0.0, 1.0); }
        fn act(me: ptr<function, Agent>) {
            var food = 0.0;
            for (var i = 0; i < 3; i++) { food += 1.0; }
            me.age += 1.0;
            if food < 3.0 { die(HUNGER); }
            if id() % 300 == 299 && step_number() == 50 { me.energy *= 3e38 * me.age; }
        }";
    let mut simulation = start(text, "");
    simulation.log_births_and_deaths().wait().unwrap();
    let mut counted = Vec::new();
    let stepped = simulation
        .advance(300, Some(25), |report| {
            counted.extend(report.census.map(|census| census.step));
            Ok(std::ops::ControlFlow::Continue(()))
        })
        .wait();
    let error = stepped.unwrap_err().to_string();
    assert!(error.ends_with("for agent 299, in step 50"), "{error}");
    assert_eq!((counted, simulation.steps_begun()), (vec![25], 50));
    let ages = rows(&mut simulation, ["age"]);
    let expected = (0..2000).map(|id| [if id % 300 == 299 { 49.0 } else { 50.0 }]);
    assert!(ages.into_iter().eq(expected));
    let refusals = [
        simulation.step(1).unwrap_err(),
        simulation.snapshot().unwrap_err(),
        simulation.census().unwrap_err(),
        simulation.state_hash().unwrap_err(),
        simulation.set("seed", 2).unwrap_err(),
    ];
    assert!(refusals.iter().all(|refusal| refusal.to_string() == error));
}

#[test]
fn a_claim_or_a_reach_that_is_no_valid_number_is_a_fault() {
    for (rules, words) in [
        (
            "fn meet(me: Agent) { claim(me.nan * me.nan - me.nan * me.nan * me.position.x); }",
            "priority that is NaN",
        ),
        ("fn meet() {} fn reach(me: Agent) -> f32 { return 1.5; }", "`reach` returns a distance"),
    ] {
        let text = format!(
            "//! @space(3, 3) @founders(50) @reach(1)
            struct Agent {{ position: vec2f, nan: f32 }}
            fn found() -> Agent {{ return Agent(random_position(), 3e38); }}
            fn act() {{}} fn settle() {{}} {rules}"
        );
        let error = start(&text, "").step(1).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn long_loops_give_the_right_children_or_a_fault_on_any_driver() {
    let text = "//! @space(9, 9) @founders(1) @deaths(age)
        struct Agent { position: vec2f, rounds: u32, limit: u32 }
        fn found() -> Agent { return Agent(random_position(), 0u, 20000u); }
        fn act(me: ptr<function, Agent>) { breed(7); die(AGE); }
        fn born(child: ptr<function, Agent>) {
            var bits = 1u;
            for (var i = 0u; i < child.limit; i++) {
                bits = bits * 1664525u + 1013904223u;
                child.rounds += u32(bits != 0u);
            }
        }";
    let mut simulation = start(text, "");
    match simulation.step(1) {
        Ok(()) => assert_eq!(rows(&mut simulation, ["rounds"]), [[20_000.0]; 7]),
        Err(error) => assert!(error.to_string().contains("that this driver runs"), "{error}"),
    }
}

#[test]
fn a_halted_world_changes_no_buffer() {
    use crate::engine::clock::{CLOCK, Clock, Halt};
    for preset in ["primordial/continents", "island", "craigles", "brains", "slime"] {
        let mut simulation = crate::testing::start(preset, "");
        simulation.track_lineage().unwrap();
        simulation.log_births_and_deaths().wait().unwrap();
        simulation.step(3).unwrap();
        let (memory, blueprint) = (simulation.memory(), simulation.blueprint());
        memory
            .write(&CLOCK, &[Clock { halt: Halt::BeforeStep as u32, ..simulation.clock() }])
            .unwrap();
        let ancestry = blueprint.ancestry();
        let watchers = [ancestry.watchers(), blueprint.journal().watchers()].concat();
        let logs = blueprint.journal().buffers().map(|log| (*log).clone());
        let buffers = [
            blueprint.buffers().unwrap(),
            ancestry.lasting_buffers(),
            logs.into_iter().filter(|log| memory.holds(log)).collect(),
        ];
        let buffers: Vec<_> =
            buffers.concat().iter().flat_map(|b| [b.clone(), b.spare()]).collect();
        let contents = |buffer: &Buffer| {
            let mut bytes = vec![0; buffer.bytes() as usize];
            memory.read_into(memory.get(buffer).unwrap(), 0, &mut bytes).wait().unwrap();
            bytes
        };
        let (before, standing) = (Vec::from_iter(buffers.iter().map(contents)), memory.standing());
        let survey = ancestry.survey();
        let watching = watchers.iter().map(|(_, kernel)| kernel).chain(&survey);
        memory.run(blueprint.step_kernels().chain(watching)).unwrap();
        standing.restore();
        for (buffer, before) in buffers.iter().zip(before) {
            assert!(contents(buffer) == before, "{preset}: {}", buffer.label);
        }
    }
}

#[test]
fn an_endless_loop_in_the_picture_or_a_measure_is_an_error_too() {
    let endless = "var n = 1.0; while n > 0.0 { n += me.energy; }";
    let look =
        world("", &format!("fn look(me: Agent) -> Look {{ {endless} return disc(vec3f(n)); }}"));
    let error = Simulation::new(gpu(), &scenario(&look, "").unwrap()).unwrap_err().to_string();
    assert!(error.contains("`look` has a loop"), "{error}");
    let measure =
        world("", &format!("/// @sum\nfn all(me: Agent) -> f32 {{ {endless} return n; }}"));
    assert!(start(&measure, "").census().unwrap_err().to_string().contains("a measure has a loop"));
}

#[test]
fn a_write_past_the_end_of_a_wide_array_is_a_fault_and_touches_nobody_else() {
    let text = "//! @space(9, 9) @founders(50)
        struct Agent { position: vec2f, w: array<f32, 20> }
        fn found() -> Agent { return Agent(); }
        fn act(me: ptr<function, Agent>) { if id() == 49 { me.w[id() * 1000] = 1.0; } }";
    let mut simulation = start(text, "");
    assert!(simulation.step(1).unwrap_err().to_string().contains("outside a wide array"));
    let ends = rows(&mut simulation, ["w_0", "w_19"]);
    assert!(ends[..49].iter().all(|row| *row == [0.0; 2]));
}
