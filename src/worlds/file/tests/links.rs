//! Links. `measure/stress/links.rs` has their serial twin.

use std::collections::BTreeSet;

use super::{rows, scenario, start};
use crate::measure::stress::links as stress;
use crate::platform::Wait;
use crate::scenario::{Change, Scenario};
use crate::simulation::{Ensemble, Origin, Simulation, Snapshot, Timeline};
use crate::testing::gpu;

const FOUNDING: &str =
    "fn found() -> Agent { var me: Agent; me.position = random_position(); return me; }";

/// The source, the target and the other named fields of each link, in the links' order.
fn links<const N: usize>(simulation: &mut Simulation, names: [&str; N]) -> Vec<[f64; N]> {
    let table = simulation.links().unwrap();
    let columns = names.map(|name| table.field(name).unwrap());
    (0..table.len()).map(|row| columns.each_ref().map(|column| column[row])).collect()
}

fn measure(simulation: &mut Simulation, name: &str) -> f64 {
    let cells = simulation.census().unwrap().cells();
    cells.into_iter().find(|cell| cell.0 == name).unwrap().1.unwrap()
}

/// The world of `stress`, from no links and with more births, so that both need more room.
fn churning(seed: u64) -> Scenario {
    let text = crate::gpu::shader_file("measure/links").unwrap().1;
    let text = text.replace("@links(20_000)", "@links").replace("30u, 3u", "5u, 2u");
    scenario(&text, &format!("population=200 ids=400 seed={seed}")).unwrap()
}

#[test]
fn links_agree_with_their_serial_twin_under_births_and_deaths() {
    for founders in [1, 2, 65, 5000] {
        let outcome = stress::run(gpu(), founders, 1).wait().unwrap();
        assert_eq!(outcome.mismatches, 0, "{outcome:?}");
        assert!(
            founders < 5000 || (outcome.max_degree > 200 && outcome.deaths > 5000),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_run_with_links_replays_from_a_snapshot_a_rewind_and_in_a_batch() {
    let mut whole = Simulation::new(gpu(), &churning(1)).unwrap();
    let room = |run: &Simulation| {
        [run.agent_layout(), run.blueprint().links().unwrap()].map(|it| it.capacity)
    };
    let first_room = room(&whole);
    whole.step(26).unwrap();
    assert!(room(&whole).iter().zip(first_room).all(|(last, first)| *last > first));
    whole.memory().check_canaries().wait().unwrap();

    let origin = Origin::read(churning(1)).unwrap();
    let (mut run, mut timeline) = (origin.start(gpu()).wait().unwrap(), Timeline::new(origin));
    timeline.keyframe_interval = std::time::Duration::ZERO;
    for _ in 0..13 {
        run.step(2).unwrap();
        timeline.follow(&mut run).unwrap();
    }
    timeline.seek(&mut run, 5).wait().unwrap();
    run.step(5 - run.steps_begun()).unwrap();
    let saved = Snapshot::from_bytes(&run.snapshot().unwrap().to_bytes().unwrap()).unwrap();
    let mut restored = Simulation::restore(gpu(), &saved).unwrap();
    assert_eq!(links(&mut restored, ["source", "target"]), links(&mut run, ["source", "target"]));
    for copy in [&mut run, &mut restored] {
        copy.step(21).unwrap();
        assert_eq!(copy.state_hash().unwrap(), whole.state_hash().unwrap());
    }

    let mut batch = Ensemble::new(gpu(), &Vec::from_iter((1..=5).map(churning))).unwrap();
    batch.step(26).unwrap();
    let mut last = Simulation::new(gpu(), &churning(5)).unwrap();
    last.step(26).unwrap();
    let hashes = batch.state_hashes().unwrap();
    assert_eq!([hashes[0], hashes[4]], [&mut whole, &mut last].map(|it| it.state_hash().ok()));
}

#[test]
fn links_are_met_in_the_same_order_after_a_snapshot_and_wherever_their_agents_are() {
    let text = format!(
        "//! @space(50, 50) @wrap @founders(300) @links(900) @deaths(age)
        struct Agent {{ position: vec2f, trail: u32, pull: vec2f }}
        struct Senses {{ trail: u32, pull: vec2f }}
        {FOUNDING}
        fn meet_link(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {{
            senses.trail = 31 * senses.trail + id_of(other);
            senses.pull += offset;
        }}
        fn act(me: ptr<function, Agent>, senses: Senses) {{
            me.trail = senses.trail;
            me.pull = senses.pull;
            if step_number() == 1 && id() % 3 == 0 {{ die(AGE); }}
        }}"
    );
    let mut run = start(&text, "");
    run.step(1).unwrap();
    let mut restored = Simulation::restore(gpu(), &run.snapshot().unwrap()).unwrap();
    restored.step(1).unwrap();
    let all = links(&mut restored, ["source", "target"]);
    let agents = rows(&mut restored, ["id", "trail", "x", "pull_x"]);
    for &[id, trail, x, pull] in &agents {
        let others = all.iter().filter(|ends| ends.contains(&id)).map(|[a, b]| a + b - id);
        let fold = |trail: u32, other: f64| trail.wrapping_mul(31).wrapping_add(other as u32);
        assert_eq!(trail, f64::from(others.clone().fold(0, fold)));
        let offsets = others.map(|other| agents.iter().find(|it| it[0] == other).unwrap()[2] - x);
        let shortest: f64 = offsets.map(|offset| offset - 50.0 * (offset / 50.0).round()).sum();
        assert!((pull - shortest).abs() < 1e-3, "{pull} for {shortest}");
    }
}

const RING: &str = "//! @space(10, 10) @founders(10) @links(10)
    struct Agent { position: vec2f, rank: f32 }
    struct Link {
        /// @range(1, 50)
        weight: f32,
        /*more*/
    }
    fn found() -> Agent { return Agent(vec2f(f32(id()) + 0.5, 5), f32(id())); }
    fn found_link(link: ptr<function, Link>, number: u32) {
        join(agent_with_id(number), agent_with_id((number + 1) % population()));
        link.weight = f32(number);
    }
    fn update_link(link: ptr<function, Link>, a: Agent, b: Agent) { link.weight += b.rank; }
    fn act(me: ptr<function, Agent>) {}
    /// @sum
    fn weights(link: Link) -> f32 { return link.weight; }
    /// @count
    fn downhill(a: Agent, b: Agent) -> bool { return b.rank < a.rank; }
    /// @mean
    fn ends(link: Link, a: Agent, b: Agent) -> u32 { return degree_of(a) + id_of(b); }
    fn update_globals(all: Measures) { if all.weights > 150 && link_count() == 10 { stop(); } }";

#[test]
fn fields_of_links_keep_their_range_and_are_measured() {
    let mut run = start(RING, "");
    assert_eq!(
        links(&mut run, ["source", "target", "weight"])[..3],
        [[0., 1., 1.], [1., 2., 1.], [2., 3., 2.]]
    );
    run.step(100).unwrap();
    assert_eq!(run.stopped_at(), Some(3));
    let names = ["links", "weights", "downhill", "ends", "mean_degree", "max_degree"];
    assert_eq!(names.map(|name| measure(&mut run, name)), [10.0, 181.0, 1.0, 6.5, 2.0, 2.0]);
    assert_eq!(run.census().unwrap().histograms[0].1[..4], [0, 0, 10, 0]);
}

#[test]
fn links_go_with_the_agents_that_are_removed_and_outlast_a_reload() {
    let mut run = start(RING, "");
    run.remove_agents(&[0, 5]).unwrap();
    let left = links(&mut run, ["source", "target", "weight"]);
    let sources: BTreeSet<_> = left.iter().map(|link| link[0] as u32).collect();
    assert_eq!(sources, [1, 2, 3, 6, 7, 8].into());
    assert_eq!(measure(&mut run, "mean_degree"), 1.5);

    let edited = RING.replace("/*more*/", "/// @range(2, 3)\n age: u32");
    run.change(Change::Rules(edited.into(), Vec::new()), None, None).wait().unwrap();
    assert_eq!(links(&mut run, ["source", "target", "weight"]), left);
    assert_eq!(links(&mut run, ["age"]), [[2.0]; 6]);
    assert_eq!(measure(&mut run, "max_degree"), 2.0);
}

#[test]
fn a_snapshot_with_an_impossible_link_is_refused() {
    for ends in [[0, 10], [3, 3], [2, 1]] {
        let mut saved = start(RING, "").snapshot().unwrap();
        saved.populations.last_mut().unwrap().columns[0][..2].copy_from_slice(&ends);
        let error = Snapshot::from_bytes(&saved.to_bytes().unwrap()).unwrap_err().to_string();
        assert!(error.contains("damaged: link"), "{error}");
    }
}

#[test]
fn an_agent_may_have_16384_links_and_no_more() {
    let text = format!(
        "//! @space(10, 10) @founders(16386) @links
        struct Agent {{ position: vec2f, met: u32 }}
        struct Senses {{ met: u32 }}
        {FOUNDING}
        fn meet_link(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {{ senses.met++; }}
        fn act(me: ptr<function, Agent>, senses: Senses) {{
            me.met = senses.met;
            if id() <= 16384 || step_number() == 3 {{ link_to(agent_with_id(0)); }}
        }}"
    );
    let mut run = start(&text, "");
    run.step(2).unwrap();
    assert_eq!(rows(&mut run, ["met"])[..2], [[16384.0], [1.0]]);
    let error = run.step(1).unwrap_err().to_string();
    assert!(error.contains("16,384 links, in step 3"), "{error}");
}

#[test]
fn neighbours_and_prizes_can_be_linked_to() {
    let text = format!(
        "//! @space(30, 30) @founders(400) @reach(2) @links
        struct Agent {{ position: vec2f, known: u32 }}
        struct Senses {{ known: u32 }}
        {FOUNDING}
        fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {{
            if step_number() == 1 {{ claim(-length(offset)); }} else {{ link_to(other); }}
            senses.known += u32(is_linked_to(other));
        }}
        fn act(me: ptr<function, Agent>, senses: Senses) {{ me.known = senses.known; }}
        fn settle(me: ptr<function, Agent>, outcome: Outcome) {{ link_to(outcome.prize); }}"
    );
    let mut run = start(&text, "");
    let places = rows(&mut run, ["x", "y"]);
    let apart =
        |a: usize, b: usize| (places[a][0] - places[b][0]).hypot(places[a][1] - places[b][1]);
    run.step(1).unwrap();
    let first = links(&mut run, ["source", "target"]);
    assert!(first.len() > 150);
    for [a, b] in first.iter().map(|ends| ends.map(|id| id as usize)) {
        assert!((0..400).all(|other| other == a || apart(a, other) >= apart(a, b)));
    }
    run.step(2).unwrap();
    let near = (0..400).flat_map(|a| (0..a).filter(move |b| apart(a, *b) < 2.0)).count();
    assert_eq!(links(&mut run, ["source"]).len(), near);
    assert_eq!(rows(&mut run, ["known"]).iter().map(|it| it[0]).sum::<f64>(), 2.0 * near as f64);
}

#[test]
fn each_turn_sees_along_links_what_the_earlier_ones_did() {
    let text = "//! @space(10, 10) @founders(2) @links(1) @turns(2) @cell(1) @one_per_cell
        struct Agent { position: vec2f, count: u32 }
        struct Senses { count: u32 }
        fn found() -> Agent { return Agent(random_empty_cell(), 0); }
        fn meet_link(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
            senses.count = other.count;
        }
        fn act(me: ptr<function, Agent>, senses: Senses) {
            me.count = max(me.count, senses.count) + 1;
            if step_number() == 5 { breed(1); }
        }
        fn born(child: ptr<function, Agent>) {
            child.position = random_empty_cell();
            link_to_parent();
        }";
    let mut run = start(text, "");
    run.step(5).unwrap();
    assert_eq!(rows(&mut run, ["count"]).iter().map(|it| it[0]).reduce(f64::max), Some(10.0));
    assert_eq!(links(&mut run, ["source"]).len(), 3);
}

#[test]
fn without_the_annotation_the_words_of_links_are_the_files_own() {
    let text = format!(
        "//! @space(10, 10) @founders(3)
        struct Agent {{ position: vec2f, length: f32 }}
        struct Link {{ source: f32 }}
        {FOUNDING}
        fn meet_link(link: Link) -> f32 {{ return link.source; }}
        fn degree() -> f32 {{ let mate = 2.0; return mate; }}
        fn act(me: ptr<function, Agent>) {{ me.length = meet_link(Link(degree())); }}"
    );
    let mut run = start(&text, "");
    run.step(1).unwrap();
    assert_eq!(rows(&mut run, ["length"]), [[2.0]; 3]);
    assert!(run.links().unwrap_err().to_string().contains("no links"));
    assert!(!run.stage_names().contains(&"roster"));
}

#[test]
fn mistakes_with_links_are_explained() {
    let cases = [
        ("", "fn act(me: ptr<function, Agent>) { link_to(random_agent()); }", "needs //! @links"),
        (
            "@links",
            "fn act(me: ptr<function, Agent>) { unlink(); }",
            "it is for: update_link, meet_link",
        ),
        (
            "@links",
            "fn act() {} fn meet_link(link: u32) {}",
            "write: fn meet_link(me: Agent, other: Agent, offset",
        ),
        ("@links", "fn act() {} struct Link { source: u32 }", "already have a column `source`"),
        ("@links(1e9)", "fn act() {}", "must be from 0 to 134217728"),
        ("@turns(2)", "fn act() { send_coins(random_agent(), 1); } fn settle() {}", "`@turns`"),
        ("", "fn act() { send_coins(random_agent(), 1); }", "needs fn settle"),
        ("", "fn act() { breed(1); } fn born() { let it = mate(); }", "`breed_with`"),
    ];
    for (annotations, rules, expected) in cases {
        let text = format!(
            "//! @space(9, 9) @founders(9) {annotations}
            struct Agent {{ position: vec2f, coins: u32 }} {FOUNDING} {rules}"
        );
        let error = scenario(&text, "").and_then(|it| it.blueprint()).unwrap_err().to_string();
        assert!(error.contains(expected), "{rules}: {error}");
    }
}
