//! Each replicate against the same run alone.

use super::group::Group;
use super::{Ensemble, batch_shaders, has_same_bits, shares};
use crate::engine::Counts;
use crate::gpu::{Footprint, Gpu, KernelConfig, MIN_STORAGE_BUFFERS};
use crate::platform::Wait;
use crate::scenario::Scenario;
use crate::simulation::{Origin, Simulation};
use crate::testing::{gpu, scenario, world_names};

/// Its numbers multiply at a rate that differs by replicate, so each needs room at steps of its own.
const COLONY: &str = "//! @space(400, 400) @wrap @founders(10) @reach(2) @cell(8) @deaths(eaten)
    //! @arrivals(arrivals)
    struct Params {
        /// @default(0.3) @range(0, 1)
        rate: f32,
        /// @default(0) @range(0, 100000)
        arrivals: f32,
        /// @default(1000)
        fails_at: u32,
        /// @default(1000)
        dies_at: u32,
        /// @default(1, 2, 3)
        strides: array<f32, 3>,
    }
    struct Agent { position: vec2f, energy: f32, near: f32, memory: array<f32, 20> }
    struct Senses { near: f32 }
    struct Cell {
        /// @diffuse(0.1) @regrow(0.5, 9)
        food: f32 }
    fn found() -> Agent { var me: Agent; me.position = random_position(); return me; }
    fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
        senses.near += other.energy;
        if chance(0.02) { claim(1.0); }
    }
    fn act(me: ptr<function, Agent>, senses: Senses) {
        let REPLICATE = params.strides[id() % 3u];
        let teem_span = 2.0;
        me.position += teem_span * REPLICATE * random_direction();
        me.near = senses.near;
        me.memory[step_number() % 20] = random();
        take_food(me.position, 1.0);
        if step_number() >= params.dies_at { die(EATEN); } else if chance(params.rate) { breed(1); }
        if step_number() == params.fails_at { breed(8); }
    }
    fn settle(me: ptr<function, Agent>, outcome: Outcome) {
        me.energy += outcome.taken.food;
        deposit_food(me.position, 0.1);
        if outcome.claimed { die(EATEN); }
    }
    /// @mean
    fn crowding(me: Agent) -> f32 { return me.near; }";

/// A scenario for each list of settings, with seeds from 1.
fn varied(base: &Scenario, settings: &[&str]) -> Vec<Scenario> {
    let vary = |(settings, seed): (&&str, u64)| {
        let mut scenario = base.clone();
        scenario.set("seed", seed).unwrap();
        for (key, value) in settings.split_whitespace().map(|it| it.split_once('=').unwrap()) {
            scenario.set(key, value).unwrap();
        }
        scenario
    };
    settings.iter().zip(1..).map(vary).collect()
}

fn colonies(settings: &[&str]) -> Vec<Scenario> {
    varied(&Scenario::from_world_text("mine.wgsl", COLONY).unwrap(), settings)
}

fn batch_sizes(ensemble: &Ensemble) -> Vec<usize> {
    let size = |group: &Group| match group {
        Group::Batch(batch) => {
            batch.memory.check_canaries().wait().unwrap();
            batch.replicates.len()
        }
        Group::Alone(..) => 0,
    };
    ensemble.groups.iter().map(size).collect()
}

/// Records `ensemble`, and holds its censuses, hashes and errors against those of `alone`.
#[track_caller]
fn assert_same(ensemble: &mut Ensemble, alone: impl IntoIterator<Item = Simulation>, steps: u64) {
    let (records, hashes) = (ensemble.record(steps, 7).unwrap(), ensemble.state_hashes().unwrap());
    for (place, mut simulation) in alone.into_iter().enumerate() {
        let (mut censuses, go_on) = (Vec::new(), |_| std::ops::ControlFlow::Continue(()));
        let error = simulation.record_into(&mut censuses, steps, 7, go_on).wait().err();
        let name = format!("replicate {place} of {simulation:?}");
        assert_eq!(ensemble.error(place), error.map(|it| it.to_string()).as_deref(), "{name}");
        assert!(records[place] == censuses, "the censuses of {name} differ");
        assert_eq!(hashes[place], simulation.state_hash().ok(), "{name}");
    }
}

fn alone(scenarios: &[Scenario]) -> impl Iterator<Item = Simulation> {
    scenarios.iter().map(|scenario| Simulation::new(gpu(), scenario).unwrap())
}

/// Returns the sizes of the batches at the end, with 0 for a replicate that runs alone.
#[track_caller]
fn compare_on(gpu: &Gpu, scenarios: &[Scenario], steps: u64) -> Vec<usize> {
    let mut ensemble = Ensemble::new(gpu, scenarios).unwrap();
    assert_same(&mut ensemble, alone(scenarios), steps);
    batch_sizes(&ensemble)
}

#[test]
fn worlds_with_one_to_a_cell_share_a_batch_whatever_their_size() {
    let towns = ["", "width=9 count=80", "width=70 count=4700 wanted=5", "count=9"];
    assert_eq!(compare_on(gpu(), &varied(&scenario("schelling", ""), &towns), 9), [4]);
    let lands = ["", "width=70 count=4600", "width=9 count=80", "count=9"];
    assert_eq!(compare_on(gpu(), &varied(&scenario("sugarscape", ""), &lands), 9), [4]);
}

#[test]
fn every_world_has_its_own_bits_in_a_batch() {
    for preset in world_names() {
        let sizes = ["population=400", "population=400", "population=130", "population=900"];
        assert_eq!(compare_on(gpu(), &varied(&scenario(preset, ""), &sizes), 9), [4], "{preset}");
    }
}

#[test]
fn every_preset_has_valid_shaders_for_a_batch_within_one_more_buffer() {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let mut seen = std::collections::HashSet::new();
    for preset in Scenario::preset_names() {
        for shader in batch_shaders(&scenario(preset, ""), KernelConfig::default()).unwrap() {
            let alone = MIN_STORAGE_BUFFERS + u32::from(preset == "brains/sexual");
            assert!(shader.storage_buffers() <= alone + 1, "{}", shader.path);
            if seen.insert(shader.source.clone()) {
                let module = naga::front::wgsl::parse_str(&shader.source);
                let module =
                    module.unwrap_or_else(|e| panic!("{}", e.emit_to_string(&shader.source)));
                let mut validator = Validator::new(ValidationFlags::all(), Capabilities::default());
                validator.validate(&module).unwrap();
            }
        }
    }
}

#[test]
fn sizes_and_radii_share_a_batch_and_other_shaders_do_not() {
    let flocks = ["radius=0.5", "radius=3", "count=0", "count=5000 width=70", "noise=6 width=7"];
    assert_eq!(compare_on(gpu(), &varied(&scenario("vicsek", "count=129"), &flocks), 10), [5]);
    let edges = ["world.edges=wrap", "world.edges=walls"].repeat(4);
    let mixed = varied(&scenario("craigles", "population=200"), &edges[..7]);
    assert_eq!(compare_on(gpu(), &mixed, 5), [4, 0, 0, 0]);
}

#[test]
fn one_that_grows_fails_or_dies_out_leaves_the_others_alone() {
    let settings = [
        "rate=0.35",
        "rate=0",
        "rate=0.35 fails_at=17",
        "rate=0.25 strides=[3,1,1]",
        "rate=0.3 dies_at=20",
        "rate=0.1 arrivals=9000",
        "rate=0.35",
        "fails_at=1",
    ];
    let mut ensemble = Ensemble::new(gpu(), &colonies(&settings)).unwrap();
    assert_same(&mut ensemble, alone(&colonies(&settings)), 24);
    let sizes: Vec<_> =
        ensemble.census().unwrap().iter().map(|it| Some(it.as_ref()?.population)).collect();
    assert!(sizes[0] > Some(2000) && sizes[5] > Some(4000), "{sizes:?}");
    assert_eq!([sizes[2], sizes[4], sizes[7]], [None, Some(0), None]);
    assert!(ensemble.simulation(2).unwrap_err().to_string().ends_with("in step 17"));
}

#[test]
fn one_that_halts_for_no_known_cause_fails_alone() {
    let mut ensemble = Ensemble::new(gpu(), &colonies(&["rate=0"; 4])).unwrap();
    let Group::Batch(batch) = &ensemble.groups[0] else { panic!("it is no batch") };
    let counts = Counts { crowd_limit: 0, ..batch.replicates[1].needs.founding[0] };
    batch.memory.replicate(1).write(&batch.blueprint.agents().counts, &[counts]).unwrap();
    ensemble.record(3, 1).unwrap();
    let errors = [0, 1].map(|place| ensemble.error(place));
    assert_eq!(errors, [None, Some("the GPU halted in step 1 for no known cause")]);
}

#[test]
fn one_whose_rules_end_its_run_keeps_its_state_while_the_others_go_on() {
    let text = COLONY.replace("fails_at { breed(8); }", "fails_at + 99999 { breed(8); }")
        + "struct Globals { most: f32 }
        /// @histogram(3)
        fn kinds(me: Agent) -> u32 { return id() % 3; }
        /// @sum
        fn food(cell: Cell) -> f32 { return cell.food * params.rate; }
        fn update_globals(globals: ptr<function, Globals>, all: Measures) {
            globals.most = max(globals.most, all.crowding + all.food + all.kinds.gini);
            if step_number() == params.fails_at { stop(); }
        }";
    let text = format!(
        "world = 'mine.wgsl'\nworld_source = {}
        [[events]]\nstep = 9\nset = {{ rate = 0.36 }}
        [[events]]\nstep = 10\ntool = 'Erase'\nat = [99, 99]\nradius = 150
        [[events]]\nstep = 23\nadd = {{ x = 1, y = 2 }}",
        toml::Value::from(text)
    );
    let ends = [1, 2, 7, 9, 10, 12, 19, 20, 23, 1000].map(|step| format!("fails_at={step}"));
    let scenarios = varied(&Scenario::from_toml(&text).unwrap(), &ends.each_ref().map(|it| &**it));
    for (count, steps) in [(10, 22), (10, 25), (4, u64::MAX)] {
        let mut ensemble = Ensemble::new(gpu(), &scenarios[..count]).unwrap();
        assert_eq!(batch_sizes(&ensemble), [count]);
        assert_same(&mut ensemble, alone(&scenarios[..count]), steps);
        let mut copy = ensemble.set("rate", &[0.1]).unwrap().simulation(2).unwrap();
        let census = ensemble.census().unwrap().remove(2).unwrap();
        assert_eq!((census.stopped_at, census), (Some(7), copy.census().unwrap()));
        assert_eq!(ensemble.state_hashes().unwrap()[2], copy.state_hash().ok());
    }
}

#[test]
fn a_split_step_gives_the_same_bits() {
    let scenarios = colonies(&["rate=0.4", "rate=0.3", "rate=0.4", "arrivals=9000"]);
    let mut ensemble = Ensemble::new(gpu(), &scenarios).unwrap();
    let Group::Batch(batch) = &mut ensemble.groups[0] else { panic!("no batch") };
    batch.pacer.target_ms = 0.3;
    assert_same(&mut ensemble, alone(&scenarios), 6);
}

#[test]
fn a_batch_that_outgrows_a_buffer_splits_and_only_the_memory_budget_stops_a_replicate() {
    let scenarios = colonies(&["rate=0", "rate=0.4", "rate=0", "rate=0.1", "rate=0", "rate=0"]);
    let mut small = gpu().clone();
    small.room.largest = 2_000_000;
    let sizes = compare_on(&small, &scenarios, 21);
    assert!(sizes.len() > 1 && sizes.iter().sum::<usize>() == 6, "{sizes:?}");

    small.room = Footprint {
        total: Ensemble::new(gpu(), &scenarios).unwrap().gpu_bytes() + 2_000_000,
        ..gpu().room
    };
    let mut ensemble = Ensemble::new(&small, &scenarios).unwrap();
    ensemble.step(30).unwrap();
    let failed: Vec<_> = (0..6).filter(|place| ensemble.error(*place).is_some()).collect();
    assert!(failed == [1] && ensemble.was_crowded_out(1), "{failed:?}");
    let mut third = alone(&scenarios).nth(3).unwrap();
    third.step(30).unwrap();
    assert_eq!(ensemble.state_hashes().unwrap()[3], third.state_hash().ok());

    small.room.total = 1_000_000;
    let error = Ensemble::new(&small, &scenarios).unwrap_err().to_string();
    assert!(error.starts_with("6 replicates do not fit"), "{error}");
}

#[test]
fn events_of_every_kind_happen_to_each_replicate() {
    let text = "preset = 'primordial'\npopulation = 400
        [[events]]\nstep = 0\nset = { \"mutation.rate\" = 0.5 }
        [[events]]\nstep = 3\nset = { \"senses.food_reach\" = 20, \"food.spawn_rate\" = 9000, seed = 9 }
        [[events]]\nstep = 7\ntool = 'New oasis'\nat = [100, 120]\nradius = 33
        [[events]]\nstep = 8\ntool = 'Erase'\nat = [300, 300]\nradius = 150
        [[events]]\nstep = 10\nedit = { id = 3, speed = 0.25 }
        [[events]]\nstep = 10\nadd = { x = 10, y = 20.5, energy = 77 }";
    let settings = ["", "senses.food_reach=20", "population=900", "food.spawn_rate=0"];
    let scenarios = varied(&Scenario::from_toml(text).unwrap(), &settings);
    assert_eq!(compare_on(gpu(), &scenarios, 14), [4]);

    let rules = |text: &str| toml::Value::from(text).to_string();
    let touches =
        "[[events]]\nstep = 2\ntool = 'Creatures'\nat = [99, 99]\nradius = 50\n".repeat(60);
    let text = format!(
        "world = 'mine.wgsl'\nworld_source = {}\n{touches}[[events]]\nstep = 4\nworld_source = {}",
        rules(COLONY),
        rules(&COLONY.replace("near: f32, memory", "near: f32, age: f32, memory"))
    );
    let scenarios =
        varied(&Scenario::from_toml(&text).unwrap(), &["", "rate=1", "rate=0", "arrivals=30000"]);
    assert_eq!(compare_on(gpu(), &scenarios, 5), [4]);
}

#[test]
fn replicates_start_from_a_snapshot_or_a_table() {
    for (preset, size) in [("primordial", "population=400"), ("wolf-sheep", "")] {
        let mut simulation = Simulation::new(gpu(), &scenario(preset, size)).unwrap();
        simulation.step(11).unwrap();
        let (snapshot, seeds) = (simulation.snapshot().unwrap(), [1, 5, 6, u64::MAX]);
        let mut ensemble = Ensemble::restore(gpu(), &snapshot, &seeds).unwrap();
        let branches = seeds.map(|seed| {
            let mut branch = simulation.branch().unwrap();
            branch.set("seed", seed).unwrap();
            branch
        });
        assert_same(&mut ensemble, branches, 8);
        assert_eq!((batch_sizes(&ensemble), ensemble.seeds()), (vec![4], seeds.to_vec()));
    }
    for (preset, header) in [("wolf-sheep", "x,y,species"), ("island", "x,z,species")] {
        let files = [3, 200, 1, 40].map(|rows| {
            let file = tempfile::NamedTempFile::new().unwrap();
            let rows: String =
                (0..rows).map(|row| format!("{},{},{}\n", row % 9, row / 9, row % 2)).collect();
            std::fs::write(&file, format!("{header}\n{rows}")).unwrap();
            file
        });
        let mut scenarios = varied(&scenario(preset, ""), &[""; 4]);
        scenarios
            .iter_mut()
            .zip(&files)
            .for_each(|(it, file)| it.start_from = Some(file.path().into()));
        assert_eq!(compare_on(gpu(), &scenarios, 3), [4]);
    }
}

#[test]
fn settings_change_by_replicate_and_a_copy_goes_its_own_way() {
    let scenarios = varied(&scenario("vicsek", "count=129"), &[""; 4]);
    let (mut ensemble, radii) = (Ensemble::new(gpu(), &scenarios).unwrap(), [1.0, 0.0, 20.0, 2.5]);
    ensemble.step(3).unwrap();
    for (key, values, words) in [
        ("radius", &[1.0, 2.0][..], "radius has 2 values"),
        ("radius", &[2.0, 2.0, 2.0, 99.0], "replicate 3: radius"),
        ("count", &[5.0], "only at step 0"),
    ] {
        let error = ensemble.set(key, values).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    ensemble.set("radius", &radii).unwrap().set("noise", &[0.2]).unwrap();
    let mut copy = ensemble.simulation(2).unwrap();
    copy.step(8).unwrap();
    let changed = alone(&scenarios).zip(radii).map(|(mut simulation, radius)| {
        simulation.step(3).unwrap();
        simulation.set("radius", radius).unwrap().set("noise", 0.2).unwrap();
        simulation
    });
    assert_same(&mut ensemble, changed, 8);
    assert_eq!(ensemble.state_hashes().unwrap()[2], copy.state_hash().ok());
    assert!(ensemble.simulation(4).unwrap_err().to_string().starts_with("there is no replicate 4"));
}

#[test]
fn a_batch_takes_the_dispatches_of_one_world_and_this_driver_rounds_it_alike() {
    let scenarios = varied(&scenario("primordial", "population=400"), &[""; 20]);
    let dispatches = |scenarios| Ensemble::new(gpu(), scenarios).unwrap().dispatches_per_step();
    assert_eq!(dispatches(&scenarios), dispatches(&scenarios[..1]));
    assert!(has_same_bits(gpu(), &Origin::read(scenarios[0].clone()).unwrap(), 30).wait().unwrap());
}

#[test]
fn shares_hold_each_run_once_and_keep_apart_what_cannot_start_or_is_far_larger() {
    let sizes = (0..2500).map(|run| if run == 9 { "count=300000" } else { "count=50" });
    let scenarios = varied(&scenario("vicsek", ""), &sizes.collect::<Vec<_>>());
    let origin = |(run, scenario)| match run {
        7 => Err(crate::Error::input("no such file")),
        _ => Origin::read(scenario),
    };
    let all: Vec<_> = shares(gpu(), 100, scenarios.into_iter().enumerate().map(origin)).collect();
    let mut runs: Vec<_> = all.iter().flat_map(|share| share.runs.clone()).collect();
    runs.sort_unstable();
    assert!(runs.into_iter().eq(0..2500));
    let large = all.iter().find(|share| share.runs.contains(&9)).unwrap();
    assert!(all.len() == 5 && large.runs.len() <= 3);
    let first = all.into_iter().next().unwrap();
    assert_eq!(first.start(gpu()).wait().unwrap_err().to_string(), "no such file");
}
