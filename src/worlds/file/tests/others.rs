//! Agents that reach each other without a link: at random, by id, with gifts and as mates.

use super::{rows, scenario, start};
use crate::simulation::Simulation;
use crate::testing::gpu;

fn world(annotations: &str, fields: &str, rules: &str) -> String {
    format!(
        "//! @space(40, 40) @wrap {annotations}
        struct Agent {{ position: vec2f, {fields} }}
        fn found() -> Agent {{ var me: Agent; me.position = random_position(); return me; }}
        {rules}"
    )
}

#[test]
fn random_agents_are_uniform_over_the_living_and_link_ends_over_the_ends() {
    let text = world(
        "@founders(12) @links(12) @deaths(age)",
        "anyone: u32, by_link: u32",
        "fn found_link(number: u32) { join(agent_with_id(1), agent_with_id(number)); }
        fn act(me: ptr<function, Agent>) {
            if id() % 6 == 0 { die(AGE); }
            for (var draw = 0; draw < 1000 && step_number() == 2; draw++) {
                send_anyone(random_agent(), 1);
                send_by_link(random_link_end(), 1);
            }
        }
        fn settle(me: ptr<function, Agent>, outcome: Outcome) {
            me.anyone += outcome.received.anyone;
            me.by_link += outcome.received.by_link;
        }",
    );
    let mut run = start(&text, "");
    run.step(2).unwrap();
    let all = rows(&mut run, ["id", "anyone", "by_link"]);
    assert_eq!([1, 2].map(|it| all.iter().map(|row| row[it]).sum::<f64>()), [10_000.0; 2]);
    for [id, anyone, by_link] in all {
        let expected = if id == 1.0 { 5000.0 } else { 5000.0 / 9.0 };
        assert!((anyone - 1000.0).abs() < 130.0, "{anyone}");
        assert!((by_link - expected).abs() < 4.0 * f64::sqrt(expected), "{by_link}");
    }
}

#[test]
fn gifts_of_every_type_add_up_exactly() {
    let text = world(
        "@founders(3000)",
        "coins: u32, debt: i32, heat: f32",
        "fn act(me: ptr<function, Agent>) {
            let banker = agent_with_id(id() % 2);
            send_coins(banker, 2000000);
            send_debt(banker, select(-2000000000, 1999999999, id() % 4 < 2));
            send_heat(banker, select(-1e8, 1e8, id() % 4 < 2));
            send_heat(banker, select(0.25, -0.75, id() % 2 == 1));
            send_heat(*me, 1);
        }
        fn settle(me: ptr<function, Agent>, outcome: Outcome) {
            me.coins = outcome.received.coins;
            me.debt = outcome.received.debt;
            me.heat = outcome.received.heat;
        }",
    );
    let mut run = start(&text, "");
    run.step(2).unwrap();
    let expected = [[3e9, -750.0, 376.0], [3e9, -750.0, -1124.0], [0.0, 0.0, 1.0]];
    assert_eq!(rows(&mut run, ["coins", "debt", "heat"])[..3], expected);
}

#[test]
fn what_cannot_be_delivered_is_a_fault() {
    let cases = [
        ("send_coins(agent_with_id(50), 1);", "`act` sends to nobody"),
        ("send_coins(agent_with_id(0), 4000000000);", "`settle` receives more in all"),
        ("send_heat(random_agent(), 2e9);", "not a finite number within 1e9"),
        ("breed_with(agent_with_id(1)); breed_with(agent_with_id(2));", "two mates"),
        ("for (var i = 0u; i < 34; i++) { link_to(agent_with_id(i)); }", "more than 32 links"),
    ];
    for (statement, expected) in cases {
        let rules = format!("fn act() {{ {statement} }} fn settle() {{}}");
        let mut run = start(&world("@founders(50) @links", "coins: u32, heat: f32", &rules), "");
        let error = run.step(1).unwrap_err().to_string();
        assert!(error.contains(expected) && error.contains("agent 0, in step 1"), "{error}");
    }
}

/// Each gene names the agent that it was last written by. Mates die as they breed, and the room grows.
const MATING: &str = "struct Senses { near: u32 }
    fn meet(me: Agent, other: Agent) { claim(1); }
    fn act(me: ptr<function, Agent>) {
        for (var i = 0; i < 40; i++) { me.genes[i] = id(); }
        me.tag = id();
    }
    fn settle(me: ptr<function, Agent>, outcome: Outcome) {
        me.tag += 1;
        if outcome.won { for (var i = 0; i < 5; i++) { breed_with(outcome.prize); } }
        if outcome.claimed { die(EATEN); } else if !outcome.won { breed(1); }
    }
    fn born(child: ptr<function, Agent>) {
        if is_nobody(mate()) { return; }
        for (var i = 0; i < 40; i += 2) { child.genes[i] = mate().genes[i]; }
        child.tag = mate().tag + id_of(mate());
    }";

#[test]
fn a_child_reads_its_mate_even_if_that_has_died_and_a_child_has_its_place() {
    let by_value = MATING.replace("if is_nobody", "let other = mate(); if is_nobody");
    for rules in [MATING, &by_value.replace("mate().genes", "other.genes")] {
        let annotations = "@founders(600) @reach(1) @deaths(eaten)";
        let mut run = start(&world(annotations, "tag: u32, genes: array<u32, 40>", rules), "");
        let room = run.agent_layout().capacity;
        for step in 1..=2 {
            let (before, next) = (rows(&mut run, ["id", "generation"]), run.counts("mine").next_id);
            run.step(1).unwrap();
            let names =
                ["id", "parent", "second_parent", "genes_38", "genes_39", "tag", "generation"];
            let children = rows(&mut run, names).into_iter().filter(|it| it[0] >= next as f64);
            let (of_two, of_one): (Vec<_>, Vec<_>) = children.partition(|it| it[2] >= 0.0);
            assert!(of_two.len() > 500 * step && !of_one.is_empty());
            let generation_of = |id| before.iter().find(|it| it[0] == id).unwrap()[1];
            for [_, parent, mate, even, odd, tag, generation] in of_two {
                assert_eq!([even, odd, tag], [mate, parent, 2.0 * mate + 1.0]);
                assert_eq!(generation, 1.0 + generation_of(parent).max(generation_of(mate)));
            }
        }
        assert!(run.agent_layout().capacity > room);
        let mut restored = Simulation::restore(gpu(), &run.snapshot().unwrap()).unwrap();
        assert_eq!(restored.state_hash().unwrap(), run.state_hash().unwrap());
    }
}

#[test]
fn an_occupant_can_be_a_mate() {
    let text = "//! @space(10, 1) @founders(2) @cell(1) @one_per_cell
        struct Agent { position: vec2f, gene: u32 }
        fn found() -> Agent { return Agent(vec2f(f32(id()) + 0.5, 0.5), 7 * id()); }
        fn act(me: ptr<function, Agent>) { if id() == 0 { breed_with(occupant(vec2f(1.5, 0.5))); } }
        fn born(child: ptr<function, Agent>) { child.position.x = f32(mate().gene) + 0.5; }";
    let mut run = start(text, "");
    run.step(1).unwrap();
    assert_eq!(rows(&mut run, ["x", "parent", "second_parent"])[2], [7.5, 0.0, 1.0]);
}

#[test]
fn the_wide_arrays_of_anyone_cannot_be_read_while_they_change() {
    let act = |body: &str| {
        let rules = format!("fn act(me: ptr<function, Agent>) {{ {body} }}");
        scenario(&world("@founders(9)", "tag: u32, genes: array<u32, 40>", &rules), "").map(drop)
    };
    act("me.tag = random_agent().genes[0];").unwrap();
    act("me.genes[0] = random_agent().tag;").unwrap();
    let error = act("me.genes[0] = random_agent().genes[0];").unwrap_err().to_string();
    assert!(error.contains("wide arrays are changing"), "{error}");
}
