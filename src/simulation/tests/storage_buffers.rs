//! Worlds on a device that binds no more storage buffers than they need.

use std::sync::LazyLock;

use super::ancestry::RELAY;
use crate::gpu::{Gpu, GpuOptions, MIN_STORAGE_BUFFERS};
use crate::platform::Wait;
use crate::scenario::{Change, Scenario, Touch};
use crate::simulation::Simulation;
use crate::testing::{gpu, scenario, world_names};
use crate::worlds::WORLDS;

/// wgpu refuses a shader with more, except where a driver gets its uniforms as storage too.
static LIMITED: LazyLock<Gpu> = LazyLock::new(|| {
    let storage_buffers = Some(MIN_STORAGE_BUFFERS);
    let limited = Gpu::new(&GpuOptions { guarded: true, storage_buffers, ..Default::default() });
    let limited = limited.unwrap();
    let limit = limited.device.limits().max_storage_buffers_per_shader_stage;
    assert!(limit == 9 || limited.config.uniforms_as_storage, "{limit}");
    limited
});

/// With every watcher and every tool.
fn played(gpu: &Gpu, scenario: &Scenario) -> Simulation {
    let mut simulation = Simulation::new(gpu, scenario).unwrap();
    simulation.track_lineage().unwrap();
    simulation.log_births_and_deaths().wait().unwrap();
    simulation.probe_deaths(true).unwrap();
    simulation.step(70).unwrap();
    let interaction = scenario.blueprint().unwrap().interaction;
    let space = interaction.grid.space;
    let (at, radius) = ((space.origin + space.size / 2.0).truncate(), 0.2 * space.size.x);
    for (tool, seed) in interaction.tools.iter().zip(0..) {
        let value = tool.field.as_ref().map(|_| "1".into());
        let touch = Touch { tool: tool.key(), at, radius, choice: 0, value, seed };
        simulation.change(Change::Touch(touch), None, None).wait().unwrap();
    }
    simulation.step(5).unwrap();
    simulation
}

/// The run is the same as on a device with more, and goes on from that one's snapshot and back.
fn assert_same_run(scenario: &Scenario) {
    let [mut usual, mut limited] = [gpu(), &LIMITED].map(|gpu| played(gpu, scenario));
    assert_eq!(limited.render(32, 18).unwrap().rgba.len(), 32 * 18 * 4);
    let mut swapped = [(&mut usual, &*LIMITED), (&mut limited, gpu())]
        .map(|(run, other)| Simulation::restore(other, &run.snapshot().unwrap()).unwrap());
    let outcome = |simulation: &mut Simulation| {
        simulation.step(5).unwrap();
        let tree = simulation.tree().wait().unwrap().unwrap();
        (simulation.state_hash().unwrap(), simulation.census().unwrap(), tree)
    };
    let expected = outcome(&mut usual);
    for (simulation, number) in [&mut limited].into_iter().chain(&mut swapped).zip(1..) {
        let (hash, census, tree) = outcome(simulation);
        assert_eq!((hash, &census), (expected.0, &expected.1), "run {number}");
        assert!(tree == expected.2, "run {number} of {}", scenario.preset);
    }
}

#[test]
fn the_worlds_in_rust_run_the_same_with_nine() {
    let short_lives = "population=600 body.lifespan=2 reproduction.size=9";
    let eager = "body.lifespan=1 body.size_lifespan=1 body.armor_lifespan=1 body.luck_lifespan=1 \
        body.maturity=0 body.size_maturity=0 leafer.cooldown=0 senses.contact=2";
    assert_same_run(&scenario("primordial", short_lives));
    assert_same_run(&scenario("primordial/continents", short_lives));
    assert_same_run(&scenario("island", eager));
}

#[test]
fn parents_that_die_are_buried_the_same_with_nine() {
    let mut relay = Scenario::from_world_text("relay.wgsl", RELAY).unwrap();
    assert_same_run(relay.set("seed", 1).unwrap());
}

#[test]
fn a_world_that_needs_every_saving_runs_the_same_with_nine_and_a_hungrier_one_is_refused() {
    let text = "//! @space(30, 30) @founders(200) @reach(1) @cell(1) @deaths(age)
        struct Params { gains: array<f32, 2> } /// @default(1)
        struct Agent { position: vec2f, more: array<f32, 9>, w: array<f32, 60> }
        struct Senses { all: array<f32, 9> }
        struct Cell { food: f32 }
        fn found() -> Agent { var me: Agent; me.position = random_position(); return me; }
        fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
            senses.all[8] += 1.0 + other.w[59]; claim(1.0);
        }
        fn act(me: ptr<function, Agent>, senses: Senses) {
            me.w[59] = min(senses.all[8], 9.0) + f32(generation()) + sample(me.position).food;
            deposit_food(me.position, 1.0);
        }
        fn settle(me: ptr<function, Agent>, outcome: Outcome) {
            me.more[8] = outcome.prize.w[59];
            if chance(0.1) { breed(1); } else if chance(0.1) { die(AGE); }
        }";
    let world = |text: &str| {
        Scenario::from_world_text("hungry.wgsl", text).unwrap().set("seed", 1).unwrap().clone()
    };
    assert_same_run(&world(text));
    let hungrier = world(&text.replace("9.0)", "params.gains[1])"));
    match Simulation::new(&LIMITED, &hungrier) {
        Ok(_) => assert!(LIMITED.config.uniforms_as_storage),
        Err(error) => assert!(error.to_string().contains("10 storage buffers"), "{error}"),
    }
}

#[test]
fn a_grid_with_turns_and_births_runs_the_same_with_nine() {
    let text = "//! @space(30, 30) @founders(200) @cell(1) @one_per_cell @turns(3) @deaths(age)
        struct Agent { position: vec2f, more: array<f32, 9> }
        struct Cell { food: f32 }
        fn found() -> Agent { var me: Agent; me.position = random_position(); return me; }
        fn act(me: ptr<function, Agent>) {
            me.more[8] = occupant(me.position + 1.0).more[0] + f32(generation());
            take_food(me.position, 1.0);
            move_to(random_empty_cell());
        }
        fn settle(me: ptr<function, Agent>, outcome: Outcome) {
            me.more[0] = outcome.taken.food + f32(outcome.moved);
            deposit_food(me.position, 2.0);
            if chance(0.1) { breed(1); } else if chance(0.1) { die(AGE); }
        }
        fn born(child: ptr<function, Agent>) {
            child.position = random_empty_cell();
            child.more[4] = f32(generation());
        }";
    assert_same_run(Scenario::from_world_text("grid.wgsl", text).unwrap().set("seed", 1).unwrap());
}

#[test]
fn the_gallery_runs_the_same_with_nine() {
    for world in WORLDS.iter().filter(|it| it.text().is_some() && world_names().contains(&it.name))
    {
        assert_same_run(&scenario(world.name, "population=300"));
    }
}
