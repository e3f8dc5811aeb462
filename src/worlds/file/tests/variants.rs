//! The shaders for a card and those for a CPU, whichever this adapter would get.

use super::{rows, scenario};
use crate::gpu::ShaderVariant;
use crate::simulation::Simulation;
use crate::testing::gpu;

/// A third lies in one clump, and each has a reach of its own.
const COUNTING: &str = "//! @space(14, 9, 11) EDGES @founders(1501) @reach(2) @deaths(odd)
    struct Agent { position: vec3f, met: u32 }
    struct Senses { /// @sum
        count: u32, mixed: u32 }
    fn found() -> Agent { return Agent(random_position() * select(1.0, 0.1, id() % 3 == 0), 0); }
    fn reach(me: Agent) -> f32 { return 2.0 * fract(me.position.x * 7.0); }
    fn meet(me: Agent, other: Agent, offset: vec3f, senses: ptr<function, Senses>) {
        senses.count += 1;
        senses.mixed ^= bitcast<u32>(other.position.y);
    }
    fn act(me: ptr<function, Agent>, senses: Senses) {
        me.met = senses.count + (senses.mixed << 16);
        if senses.count % 5 == 1 { die(ODD); }
    }";

#[test]
fn both_variants_meet_the_same_neighbours() {
    for (edges, settings) in [("@wrap", ""), ("@wrap", "neighbours.budget=16384"), ("", "")] {
        let scenario = scenario(&COUNTING.replace("EDGES", edges), settings).unwrap();
        let [on_card, on_cpu] = ShaderVariant::NAMED.map(|(_, variant)| {
            let mut simulation = Simulation::new(&gpu().with_variant(variant), &scenario).unwrap();
            let is_shared = |it: &crate::gpu::Program| it.path == "world_file/shared_forces";
            let programs = simulation.blueprint().programs();
            assert_eq!(programs.iter().any(is_shared), variant == ShaderVariant::Cpu);
            simulation.step(2).unwrap();
            rows(&mut simulation, ["id", "met"])
        });
        assert!((500..1400).contains(&on_card.len()) && on_card == on_cpu, "{edges} {settings}");
    }
}

#[test]
fn both_take_the_same_sample_of_a_crowd() {
    let scenario = scenario(&COUNTING.replace("EDGES", "@wrap"), "neighbours.budget=40").unwrap();
    let [on_card, on_cpu] = ShaderVariant::NAMED.map(|(_, variant)| {
        let mut simulation = Simulation::new(&gpu().with_variant(variant), &scenario).unwrap();
        simulation.step(1).unwrap();
        (simulation.census().unwrap().sampled_agents, rows(&mut simulation, ["id", "met"]))
    });
    assert!(on_card.0 > 400 && on_card == on_cpu);
}
