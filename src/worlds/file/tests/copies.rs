//! A copy of an agent has arrays of its own, however long they are.

use super::{rows, start};
use crate::worlds::file::language::Site;
use crate::worlds::file::planned;

/// Pairs of agents, in each of which both claim the other.
fn pairs(length: usize, rules: &str) -> String {
    let hooks = [
        ("fn act", "fn act() {}"),
        ("fn settle", "fn settle() {}"),
        ("fn meet", "fn meet() { claim(1.0); }"),
        ("fn found", "fn found() -> Agent { var me: Agent; fill(&me); return me; }"),
    ];
    let rest = hooks.iter().filter(|(name, _)| !rules.contains(name)).map(|(_, hook)| *hook);
    format!(
        "//! @space(400, 9) @founders(40) @reach(2)
        const N = {length};
        struct Agent {{ position: vec2f, tag: f32, w: array<f32, N> }}
        fn fill(me: ptr<function, Agent>) {{
            me.position = vec2f(f32(10 * (id() / 2) + id() % 2), 5.0);
            for (var i = 0; i < 4; i++) {{ me.w[i] = f32(10 * id()) + f32(i); }}
        }}
        fn first(me: Agent) -> f32 {{ return me.w[0]; }}
        {rules} {}",
        rest.collect::<String>()
    )
}

#[test]
fn a_wide_array_gives_what_a_narrow_one_does() {
    const ME: &str = "me: ptr<function, Agent>";
    for rules in [
        "fn act(ME) { var t = *me; t.w[0] += 1.0; me.tag = first(t) - first(*me); if id() < 9 { *me = t; } }
         fn settle(ME, o: Outcome) { me.w[1] += o.prize.w[1]; me.w[2] = o.claimant.w[1]; }",
        "fn act(ME) { let old = *me; me.w[0] = 7.0; me.tag = old.w[0]; }
         fn settle(ME, o: Outcome) { if o.won { *me = o.prize; } }",
        "fn act(ME) { if id() % 3 == 0 { *me = Agent(); me.position.x = f32(10 * id()); } }
         fn meet(me: Agent, other: Agent) { var nobody: Agent; if first(nobody) == 0.0 && id() > 9 { claim(1.0); } }
         fn settle(ME, o: Outcome) { me.tag = o.prize.w[1] + first(Agent()); }",
        "fn swap(ME, old: Agent) -> f32 { me.w[0] = old.w[1]; me.w[1] = old.w[0]; return 1.0; }
         fn sum(a: Agent, b: f32) -> f32 { return a.w[0] + b; }
         fn act(ME) { me.tag = sum(*me, swap(me, *me)); breed(u32(step_number() == 1)); }
         fn born(ME) { var w = me.w; w[3] = -w[2]; *me = Agent(me.position + 4.0, me.tag, w); }",
        "fn made(x: f32) -> Agent { var me: Agent; fill(&me); me.w[2] = x; return me; }
         fn found() -> Agent { var two = array(made(1.0), made(2.0)); two[0].w[3] += two[1].w[2]; return two[0]; }
         fn act(ME) { let item = &me.w[1]; *item += 2.0; }
         /// @sum
         fn trial(me: Agent) -> f32 { var t = me; t.w[0] = 1.0; return t.w[0] + me.w[0]; }",
    ] {
        let [narrow, wide] = [16, 40].map(|length| {
            let mut simulation = start(&pairs(length, &rules.replace("ME", ME)), "");
            simulation.step(3).unwrap();
            let mut agents = rows(&mut simulation, ["x", "tag", "w_0", "w_1", "w_2", "w_3"]);
            agents.sort_by(|a, b| a.partial_cmp(b).unwrap());
            (agents, simulation.census().unwrap().measures)
        });
        assert_eq!(wide, narrow, "{rules}");
    }
}

#[test]
fn a_copy_keeps_the_range_and_the_packing_of_each_assignment() {
    let text = "//! @space(9, 9) @founders(20)
        struct Agent { position: vec2f, seen: f32,
            /// @packed @range(-8, 8)
            w: array<array<vec4f, 3>, 2>,
            /// @range(1, 5)
            n: array<u32, 17> }
        fn found() -> Agent { return Agent(); }
        fn act(me: ptr<function, Agent>) {
            var trial = *me;
            trial.w[1][2] += vec4f(20.0, 0.25, 0.0, 0.0);
            trial.n = array<u32, 17>();
            trial.n[16] = 9;
            me.seen = trial.w[1][2].x;
            me.w = trial.w;
            me.w[0][1].z = 9.0;
            me.n = trial.n;
        }";
    let mut simulation = start(text, "");
    simulation.step(2).unwrap();
    let found = rows(&mut simulation, ["seen", "w_1_2_y", "w_0_1_z", "n_0", "n_16"]);
    assert_eq!(found, [[8.0, 0.5, 8.0, 1.0, 5.0]; 20]);
}

#[test]
fn brains_copies_no_array() {
    let plan = planned(crate::gpu::shader_file("worlds/brains").unwrap().1).unwrap();
    assert!(
        plan.shaders[&Site::Act].arrays.uses_wide && !plan.shaders[&Site::Act].arrays.has_blanks
    );
    assert!(plan.shaders.values().all(|shader| !shader.arrays.is_by_value));
}
