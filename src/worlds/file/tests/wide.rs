//! Wide arrays: their items, their packing, and their columns.

use super::{rows, scenario, start};
use crate::gpu::{KernelConfig, Shader};
use crate::simulation::{Simulation, Snapshot};
use crate::testing::gpu;
use crate::worlds::file::{Allowance, Plan, WorldFile};
use crate::worlds::{Room, Scale};

const ARRAYS: &str = "//! @space(9, 9) @founders(300)
    struct Agent {
        position: vec2f,
        sum: f32,
        flags: array<u32, 17>,
        /// @range(3, 5)
        raised: array<array<i32, 3>, 7>,
        /// @packed @range(-0.1, 2)
        single: array<f32, 61>,
        /// @packed @range(-8, 8)
        packed: array<vec4f, 30>,
        plain: array<vec4f, 9>,
    }
    fn found() -> Agent {
        var me: Agent;
        for (var i = 0; i < 61; i++) { me.single[i] = f32(i) / 16.0 - 1.0; }
        for (var i = 0u; i < 30; i++) { me.packed[i] = vec4f(-1.0, 0.375, f32(i), f32(id()) / 64.0); }
        for (me.flags[0] = 1; me.flags[0] < 9; me.flags[0] <<= 1u) { me.flags[me.flags[0]]++; }
        return me;
    }
    fn act(me: ptr<function, Agent>) {
        me.flags[16] |= 6 & me.flags[2] * 3;
        me.flags[id() / 300 + 16] += 8;
        me.raised[6][2] *= 9;
        me.raised[0][1]--;
        me.packed[29] *= 0.5;
        me.plain[8] = me.packed[29].wzyx;
        me.sum = me.single[60] + me.single[17] + me.packed[3].z + me.plain[8][1];
    }";

#[test]
fn every_kind_of_item_is_read_written_kept_in_range_and_saved() {
    let mut simulation = start(ARRAYS, "");
    assert_eq!(
        simulation.agent_layout().columns.iter().filter(|c| c.name.starts_with("wide")).count(),
        5
    );
    simulation.step(1).unwrap();
    let flags =
        ["flags_0", "flags_3", "flags_8", "flags_16", "raised_0_0", "raised_0_1", "raised_6_2"];
    assert_eq!(rows(&mut simulation, flags), [[16.0, 0.0, 1.0, 10.0, 3.0, 3.0, 5.0]; 300]);
    // The first is the nearest step of 1/16,384 that lies within its range.
    let floats = ["single_0", "single_60", "packed_1", "packed_118", "plain_35", "sum"];
    let expected = [-1638.0 / 16384.0, 2.0, 0.375, 4.0, -0.5, 2.0 + 0.0625 + 3.0 + 4.0];
    assert_eq!(rows(&mut simulation, floats), [expected; 300]);
    assert!(rows(&mut simulation, ["id", "plain_32"]).iter().all(|[id, last]| *last == id / 128.0));

    let beyond = crate::Table::new().with("id", vec![0]).with("raised_0_0", vec![6]);
    assert!(simulation.edit_agents(&beyond).unwrap_err().to_string().contains("from 3 to 5"));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wide.teem");
    simulation.snapshot().unwrap().save(&path).unwrap();
    let mut restored = Simulation::restore(gpu(), &Snapshot::load(&path).unwrap()).unwrap();
    assert_eq!(restored.state_hash().unwrap(), simulation.state_hash().unwrap());
}

#[test]
fn packing_needs_floats_and_a_range_with_room() {
    for (good, bad, words) in [
        ("@packed @range(-8, 8)", "@packed", "with a `@range`"),
        ("/// @range(3, 5)", "/// @packed @range(3, 5)", "over 16 floats"),
        ("@range(-8, 8)", "@range(1000, 1000.01)", "too narrow"),
    ] {
        let error = scenario(&ARRAYS.replace(good, bad), "").unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn the_hungriest_world_binds_no_more_than_its_plan_says() {
    for extra in ["0u", "generation()"] {
        let all = format!(
            "(me.w[id()] + me.more[id()] + sample(me.position).food + f32({extra}) + random())"
        );
        let text = format!(
            "//! @space(9, 9) @founders(9) @reach(1) @cell(1) @deaths(luck) @arrivals(1)
            struct Agent {{ position: vec2f, more: array<f32, 16>, w: array<f32, 1024> }}
            struct Senses {{ all: array<f32, 32> }}
            struct Cell {{ food: f32 }}
            fn found() -> Agent {{ var me: Agent; me.w[id()] = {all}; return me; }}
            fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {{
                senses.all[id()] = {all} + other.w[id()] + other.more[id()]; claim(1.0);
            }}
            fn act(me: ptr<function, Agent>, senses: Senses) {{
                me.w[id()] = {all} + senses.all[id()]; me.more[id()] = 1.0; take_food(me.position, 1.0); breed(1);
            }}
            fn settle(me: ptr<function, Agent>, outcome: Outcome) {{
                me.more[id()] = {all} + outcome.prize.w[id()]; deposit_food(me.position, 1.0); die(LUCK);
            }}
            fn born(me: ptr<function, Agent>) {{ me.w[id()] = {all}; }}"
        );
        let file = WorldFile::compile("mine.wgsl", &text).unwrap();
        for storage_buffers in [9, 10, 11, 13, 16] {
            let Plan { layout, shaders, state, step, .. } =
                &file.emitted_for(Allowance { storage_buffers, ..Allowance::WIDEST }).unwrap().plan;
            let planned =
                shaders.values().map(|shader| layout.storage_buffers(shader, state, step));
            let device = KernelConfig { storage_buffers, ..KernelConfig::default() };
            let room = Room { device, ..Room::default() };
            let programs = file
                .blueprint(&serde_json::Value::Null, Scale::default(), room)
                .unwrap()
                .programs();
            let bound = |program| {
                Shader::assemble(program, KernelConfig::default()).unwrap().storage_buffers()
            };
            let (bound, planned) =
                (programs.iter().map(bound).max().unwrap(), planned.max().unwrap() as u32);
            assert!(bound <= planned.max(storage_buffers), "{bound} for {layout:?}");
            assert!(planned <= storage_buffers.max(10), "{planned} for {layout:?}");
        }
    }
}

#[test]
fn mutation_adds_independent_normal_noise_to_the_children_alone() {
    let text = "//! @space(9, 9) @founders(500) ROOM
        struct Params { /// @default(0.25) @range(0, 1)
            spread: f32 }
        struct Agent {
            position: vec2f,
            /// @mutate(2 * spread)
            plain: array<f32, 70>,
            kept: array<f32, 20>,
            /// @packed @range(-4, 1) @mutate(spread)
            packed: array<f32, 67>,
        }
        fn found() -> Agent { return Agent(); }
        fn act(me: ptr<function, Agent>) { breed(3); }
        fn born(child: ptr<function, Agent>) { child.plain[69] = 10.0; child.packed[1] = 1.0; }";
    let names =
        ["plain_0", "plain_69", "packed_64", "packed_65", "packed_66", "packed_1", "kept_3"];
    let [cut, whole] = ["", "@capacity(2000)"].map(|room| {
        let mut simulation = start(&text.replace("ROOM", room), "");
        simulation.step(1).unwrap();
        assert_eq!(simulation.blueprint().agents().columns.len() == 4, !room.is_empty());
        rows(&mut simulation, names)
    });
    assert_eq!(cut, whole);
    let (parents, children) = whole.split_at(500);
    assert!(parents.iter().all(|it| *it == [0.0; 7]) && children.iter().all(|it| it[6] == 0.0));
    let mean = |of: &dyn Fn(&[f64; 7]) -> f64| children.iter().map(of).sum::<f64>() / 1500.0;
    let expected = [(0.0, 0.5), (10.0, 0.5), (0.0, 0.25), (0.0, 0.25), (0.0, 0.25)];
    for (at, (centre, deviation)) in expected.into_iter().enumerate() {
        let score = |it: &[f64; 7]| (it[at] - centre) / deviation;
        let moments = [mean(&score), mean(&|it| score(it).powi(2)) - 1.0];
        assert!(moments.iter().all(|it| it.abs() < 0.12), "{}: {moments:?}", names[at]);
    }
    assert!(mean(&|it| 16.0 * it[2] * it[3]).abs() < 0.1);
    assert!((mean(&|it| f64::from(it[5] == 1.0)) - 0.5).abs() < 0.05);

    let narrow = text.replace("ROOM", "").replace("f32, 70", "f32, 16").replace("[69]", "[0]");
    let error = scenario(&narrow, "").unwrap_err().to_string();
    assert!(error.contains("change other fields in `born`"), "{error}");
}
