//! Rules that go wrong while they run.

use super::{rows, scenario, start};
use crate::simulation::Simulation;
use crate::testing::gpu;

/// `act` runs `mistake` for agent 7 from step 3.
fn world(mistake: &str, rest: &str) -> String {
    format!(
        "//! @space(9, 9) @founders(300) @reach(1) @deaths(age)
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
fn an_index_out_of_range_touches_nobody_else() {
    let text = "//! @space(9, 9) @founders(50)
        struct Agent { position: vec2f, w: array<f32, 20> }
        fn found() -> Agent { return Agent(); }
        fn act(me: ptr<function, Agent>) { if id() == 49 { me.w[id() * 1000] = 1.0; } }";
    let mut simulation = start(text, "");
    simulation.step(1).unwrap();
    let ends = rows(&mut simulation, ["w_0", "w_19"]);
    assert!(ends[..49].iter().all(|row| *row == [0.0; 2]));
}
