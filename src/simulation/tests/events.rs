//! Timed changes, and the rewind.

use std::time::Duration;

use glam::Vec2;

use super::snapshots::bytes_of;
use super::{SMALL, censuses, world_names};
use crate::platform::Wait;
use crate::scenario::{Change, Scenario, Touch};
use crate::simulation::{Origin, Simulation, Timeline, snapshot_file};
use crate::testing::{gpu, scenario, start};

const FAMINE: &str = "preset = 'primordial'\nseed = 1\npopulation = 400
[[events]]\nstep = 37\nset = { \"food.spawn_rate\" = 0, seed = 9 }
[[events]]\nstep = 0\nedit = { id = 3, speed = 0.25, species = 2 }
[[events]]\nstep = 50\nadd = { x = 10, y = 20.5, energy = 77 }
[[events]]\nstep = 50\ntool = 'New oasis'\nat = [100, 120]\nradius = 33";
const COUNTER: &str = "//! @space(9, 9) @founders(30)
struct Params {
    /// @default(1)
    gain: f32,
}
struct Agent { position: vec2f, sum: f32 }
fn found() -> Agent { return Agent(random_position(), 0.0); }
fn act(me: ptr<function, Agent>) { me.sum += params.gain; breed(u32(chance(0.01))); }";

fn run(text: &str, steps: u64) -> Simulation {
    let mut simulation = Simulation::new(gpu(), &Scenario::from_toml(text).unwrap()).unwrap();
    simulation.step(steps).unwrap();
    simulation
}

#[test]
fn an_event_happens_at_its_step_and_a_snapshot_keeps_those_to_come() {
    let mut first = run(FAMINE, 0);
    assert_eq!((first.field("speed")[3], first.field("species")[3]), (0.25, 2.0));

    let only_set = &FAMINE[..FAMINE.find("[[events]]\nstep = 0").unwrap()];
    let mut by_hand = start("primordial", SMALL);
    by_hand.step(37).unwrap();
    by_hand.set("food.spawn_rate", 0).unwrap().set("seed", 9).unwrap().step(20).unwrap();
    assert_eq!(run(only_set, 57).state_hash().unwrap(), by_hand.state_hash().unwrap());

    let census = censuses(&mut first, 50, 25).pop().unwrap();
    assert_eq!(census, first.census().unwrap(), "a census at an event's step is from after it");
    assert_eq!([first.field("y").pop(), first.field("energy").pop()], [Some(20.5), Some(77.0)]);
    assert_eq!(first.resource("oases").unwrap().field("radius").unwrap().pop(), Some(33.0));
    first.step(10).unwrap();
    for stop in [20, 37, 50] {
        let saved =
            snapshot_file::read(&bytes_of(&run(FAMINE, stop).snapshot().unwrap())[..]).unwrap();
        let mut resumed = Simulation::restore(gpu(), &saved).unwrap();
        resumed.step(60 - stop).unwrap();
        assert_eq!(resumed.state_hash().unwrap(), first.state_hash().unwrap(), "from step {stop}");
    }
}

#[test]
fn events_read_back_as_they_are_written_and_a_wrong_one_names_its_line() {
    let scenario = Scenario::from_toml(FAMINE).unwrap();
    assert_eq!(
        Scenario::from_toml(&scenario.to_toml()).unwrap().events.all(),
        scenario.events.all()
    );
    for (event, words) in [
        ("set = { food.spawn_rate = 0 }", "line 2: an event needs a `step`"),
        ("step = -1\nset = {}", "line 3: step"),
        ("step = 1", "line 2: an event needs one of"),
        ("step = 1\nfood.spawn_rate = 0", "line 4: a parameter goes in an event's `set`"),
        ("step = 1\nset = 4", "write set = {"),
        ("step = 1\nsett = { a = 1 }", "did you mean 'set'"),
        ("step = 1\n[events.set]\nfood.spawn_rat = 1", "line 5: unknown key"),
        ("step = 1\nset = { food.spawn_rate = -1 }", "line 4: food.spawn_rate"),
        ("step = 1\nset = { world.width = 500 }", "only at step 0"),
        ("step = 1\nset = { population = 500 }", "only at step 0"),
        ("step = 1\nset = { seed = 1 }\nadd = { x = 1 }", "cannot have `add`"),
        ("step = 1\ntool = 'rubber'", "unknown tool"),
        ("step = 1\ntool = 'erase'\nat = [1, nan]\nradius = 1", "`at` is a place"),
        ("step = 1\ntool = 'erase'\nat = [1, 2]", "needs `radius`"),
        ("step = 1\ntool = 'creatures'\nat = [1, 2]\nradius = 1\nchoice = 5", "from 0 to 4"),
        ("step = 1\nedit = { energy = 1 }", "needs an `id`"),
        ("step = 1\nedit = { id = 1, parent = 2 }", "keeps an agent's `parent`"),
        ("step = 1\nadd = { speed = 2 }", "is not a number from"),
        ("step = 1\nworld_source = ''", "only a world file"),
    ] {
        let error = Scenario::from_toml(&format!("preset = 'primordial'\n[[events]]\n{event}"))
            .unwrap_err();
        assert!(error.to_string().contains(words), "{event}: {error}");
    }
    let error = Scenario::from_toml("preset = 'primordial'\n[events]\nstep = 1").unwrap_err();
    assert!(error.to_string().contains("[[events]]"), "{error}");
}

struct Played {
    simulation: Simulation,
    timeline: Timeline,
}

impl Played {
    fn new(origin: Origin) -> Self {
        Self::on(gpu(), origin)
    }

    fn on(gpu: &crate::Gpu, origin: Origin) -> Self {
        let (mut simulation, mut timeline) =
            (origin.start(gpu).wait().unwrap(), Timeline::new(origin));
        simulation.track_lineage().unwrap();
        timeline.keyframe_interval = Duration::ZERO;
        Self { simulation, timeline }
    }

    /// The hash there, and the tree.
    fn go_to(&mut self, step: u64) -> (u64, impl PartialEq + use<>) {
        self.timeline.seek(&mut self.simulation, step).wait().unwrap();
        while self.simulation.runner.begun() < step {
            self.simulation.step(25.min(step - self.simulation.runner.begun())).unwrap();
            self.timeline.follow(&mut self.simulation).unwrap();
        }
        (self.simulation.state_hash().unwrap(), self.simulation.tree().wait().unwrap())
    }

    fn change(&mut self, change: Change, gesture: u32) {
        self.timeline.change(&mut self.simulation, change, gesture, None).wait().unwrap();
    }

    /// What `teem run` makes of the run up to now.
    fn replayed_hash(&self) -> u64 {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("played.toml");
        self.timeline
            .recording(&self.simulation, self.simulation.runner.begun())
            .save(&path)
            .unwrap();
        let scenario = Scenario::from_file(&path).unwrap();
        let mut replayed = Simulation::new(gpu(), &scenario).unwrap();
        replayed.step(scenario.run_steps.unwrap()).unwrap();
        replayed.state_hash().unwrap()
    }
}

#[test]
fn a_rewind_finds_the_same_state_in_every_world_after_every_tool() {
    for world in world_names() {
        let mut played = Played::new(Origin::read(scenario(world, SMALL)).unwrap());
        let mut states = vec![(0, played.go_to(0)), (20, played.go_to(20))];
        for step in [30, 135] {
            played.go_to(step);
            let blueprint = played.simulation.blueprint.clone();
            let space = blueprint.interaction.grid.space;
            let at = (space.origin + space.size / 2.0).truncate();
            for (tool, seed) in blueprint.interaction.tools.iter().zip(0..) {
                played.change(
                    Change::Touch(Touch {
                        tool: tool.key(),
                        at,
                        radius: 0.1 * space.size.x,
                        choice: 0,
                        value: tool.field.as_ref().map(|_| "1".into()),
                        seed,
                    }),
                    1,
                );
            }
            if !blueprint.agents().is_absent {
                played.change(Change::Add(Vec::new()), 2);
            }
            states.push((step + 5, played.go_to(step + 5)));
        }
        states.push((150, played.go_to(150)));
        assert_eq!(played.timeline.keyframes.0.len(), 1, "{world}");
        assert_eq!(played.replayed_hash(), states[4].1.0, "{world}");
        for visit in [3, 0, 4, 2] {
            assert!(
                played.go_to(states[visit].0) == states[visit].1,
                "{world} at {}",
                states[visit].0
            );
        }
        played.simulation.memory.check_canaries().wait().unwrap();
    }
}

#[test]
fn a_rewind_finds_the_same_state_across_growing_room_and_after_outgrowing_the_gpu() {
    let text = "//! @space(300, 300) @wrap @founders(100) @reach(1) @cell(30)
        struct Agent { position: vec2f, met: u32 }
        struct Cell { dust: f32 }
        fn found() -> Agent { return Agent(random_position(), 0); }
        fn meet() {}
        fn act(me: ptr<function, Agent>) {
            me.position += random_direction();
            deposit_dust(me.position, 0.1);
            breed(select(u32(chance(0.013)), 7u, step_number() > 270));
        }";
    let mut scenario = Scenario::from_wgsl(text).unwrap();
    scenario.set("seed", 1).unwrap();
    let mut small = gpu().clone();
    small.room.total = 16 << 20;
    let mut played = Played::on(&small, Origin::read(scenario).unwrap());
    let states = [10, 130, 260].map(|step| (step, played.go_to(step)));
    assert!(played.simulation.scenario.room.crowd > 0);
    let error = played.simulation.step(20).unwrap_err().to_string();
    assert!(error.contains("the population grows to"), "{error}");
    for visit in [2, 0, 2, 1, 2] {
        assert!(played.go_to(states[visit].0) == states[visit].1, "at {}", states[visit].0);
    }
    played.simulation.memory.check_canaries().wait().unwrap();
}

#[test]
fn a_change_starts_a_new_future_and_undo_takes_back_a_whole_gesture() {
    let mut played = Played::new(Origin::read(Scenario::from_toml(FAMINE).unwrap()).unwrap());
    let (early, untouched) = (played.go_to(10), played.go_to(260));
    let reach = |reach: f64| Change::Set(vec![("senses.reach".into(), reach.into())]);
    played.go_to(140);
    played.change(reach(20.0), 1);
    played.go_to(145);
    played.change(reach(90.0), 1);
    assert_eq!(
        (played.timeline.end, played.simulation.history.samples.last().unwrap().step),
        (145, 120)
    );
    let changed = played.go_to(260);
    assert!(changed != untouched && played.go_to(10) == early && played.go_to(260) == changed);

    let undone = played.timeline.undo(&mut played.simulation).wait().unwrap();
    assert_eq!(undone, Some((reach(90.0), 140)));
    assert!(
        played.go_to(260) == untouched
            && played.timeline.undo(&mut played.simulation).wait().unwrap().is_none()
    );

    played.change(reach(30.0), 2);
    played.go_to(20);
    played.change(
        Change::Touch(Touch {
            tool: "erase".into(),
            at: Vec2::ZERO,
            radius: 99.0,
            choice: 0,
            value: None,
            seed: 0,
        }),
        3,
    );
    assert_eq!(
        played.simulation.scenario.events.coming().len(),
        3,
        "only the file's events are to come"
    );
    assert_eq!(played.go_to(270).0, played.replayed_hash());
}

#[test]
fn a_run_from_a_snapshot_or_a_table_rewinds_and_replays_across_new_rules() {
    let scenario =
        Scenario::from_world_text("counter.wgsl", COUNTER).unwrap().set("seed", 1).unwrap().clone();
    let mut before = Simulation::new(gpu(), &scenario).unwrap();
    before.step(7).unwrap();
    let table = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&table, "x,y,sum\n1,2,3\n4,5,6\n").unwrap();
    let origins = [
        Origin::saved(before.snapshot().unwrap().into()),
        Origin::with_founders(scenario, table.path()).unwrap(),
    ];
    drop(table);
    for origin in origins {
        let mut played = Played::new(origin);
        let mut states = vec![(9, played.go_to(9)), (140, played.go_to(140))];
        played.go_to(141);
        played.change(Change::Set(vec![("gain".into(), 3.0.into())]), 1);
        let edited = COUNTER
            .replace("sum: f32", "sum: f32, extra: vec4f")
            .replace("0.0)", "0.0, vec4f(2.0))");
        played.change(Change::Rules(edited.into(), Vec::new()), 2);
        states.push((280, played.go_to(280)));
        assert_eq!(played.simulation.field("extra_w")[0], 2.0);
        assert_eq!(played.replayed_hash(), states[2].1.0);
        for visit in [1, 2, 0, 2] {
            assert!(played.go_to(states[visit].0) == states[visit].1, "at {}", states[visit].0);
        }
    }
}

#[test]
fn keyframes_keep_to_their_share_of_the_memory_and_thin_with_age() {
    let origin = Origin::read(scenario("circles", "population=8")).unwrap();
    let mut small = gpu().clone();
    small.room.total = 4 * origin.start(gpu()).wait().unwrap().memory.bytes();
    let (mut simulation, mut timeline) =
        (origin.start(&small).wait().unwrap(), Timeline::new(origin));
    let mut frames = std::mem::take(&mut timeline.keyframes);
    for step in 1..=400 {
        simulation.runner.jump_to(120 * step);
        frames.take(&simulation, 0).unwrap();
    }
    let steps: Vec<_> = frames.0.iter().map(|keyframe| keyframe.step).collect();
    assert!(frames.bytes() <= small.room.total / 4 && (4..=64).contains(&steps.len()), "{steps:?}");
    let gaps: Vec<_> = steps.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(gaps[0] > 4 * gaps[gaps.len() - 1] && steps[0] < 24_000, "{steps:?}");
}
