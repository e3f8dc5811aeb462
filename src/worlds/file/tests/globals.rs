//! World state, the measures that feed it, and a run that ends by itself.

use std::ops::ControlFlow;
use std::time::Duration;

use super::{rows, scenario, start};
use crate::platform::Wait;
use crate::scenario::Change;
use crate::simulation::{Census, Origin, Simulation, Snapshot, Timeline};
use crate::testing::gpu;

/// Agents and cells that live on a price, which follows from them. All numbers are whole.
pub const MARKET: &str = "//! @space(70, 70) @founders(count) @cell(1) @deaths(poverty)
    struct Params {
        /// @default(5000) @restart
        count: u32,
        /// @default(1000)
        last: u32,
    }
    struct Agent { position: vec2f, coins: i32 }
    struct Cell { tax: f32 }
    struct Globals {
        /// @range(1, 9)
        price: i32,
        /// @choices(boom, bust)
        mood: u32,
        is_even: bool,
        seen: array<f32, 3>,
    }
    fn found_globals() -> Globals { return Globals(3, BOOM, true, array(0.0, 0.0, 0.0)); }
    fn found() -> Agent { return Agent(random_position(), i32(id() % 40) * globals.price); }
    fn act(me: ptr<function, Agent>) {
        me.coins += select(-globals.price, 2, globals.mood == BOOM);
        if me.coins < 0 { die(POVERTY); }
    }
    fn update_cell(cell: ptr<function, Cell>) { cell.tax += f32(globals.price); }
    /// @max
    fn richest(me: Agent) -> i32 { return me.coins; }
    /// @sum
    fn total(me: Agent) -> i32 { return me.coins; }
    /// @mean
    fn tax(cell: Cell) -> f32 { return cell.tax; }
    fn update_globals(globals: ptr<function, Globals>, all: Measures) {
        globals.price = i32(all.richest) % 12;
        globals.mood = u32(all.total) % 2;
        globals.is_even = !globals.is_even;
        globals.seen = array(all.population, all.total, round(all.tax));
        if step_number() == params.last { stop(); }
    }";

fn values(census: &Census) -> Vec<f64> {
    census.globals.iter().map(|(_, value)| *value).collect()
}

fn refusal(text: &str) -> String {
    scenario(text, "").map(drop).unwrap_err().to_string()
}

const BARE: &str = "//! @space(9, 9) @founders(9)
    struct Agent { position: vec2f, n: f32 }
    fn found() -> Agent { return Agent(random_position(), f32(id())); }\n";

#[test]
fn world_state_follows_its_serial_twin() {
    let mut simulation = start(MARKET, "");
    let mut coins: Vec<i32> = (0..5000).map(|id| id % 40 * 3).collect();
    let (mut price, mut mood, mut tax) = (3, 0, 0);
    assert_eq!(values(&simulation.census().unwrap()), [3.0, 0.0, 1.0, 0.0, 0.0, 0.0]);
    for census in &simulation.record(24, 1).unwrap()[1..] {
        coins.iter_mut().for_each(|coins| *coins += if mood == 0 { 2 } else { -price });
        coins.retain(|coins| *coins >= 0);
        tax += price;
        let total: i32 = coins.iter().sum();
        (price, mood) = ((coins.iter().max().unwrap() % 12).clamp(1, 9), total % 2);
        let is_even = i32::from(census.step % 2 == 0);
        let expected = [price, mood, is_even, coins.len() as i32, total, tax];
        assert_eq!(values(census), expected.map(f64::from), "step {}", census.step);
    }
    let census = simulation.census().unwrap();
    let names: Vec<_> = census.globals.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(names, ["price", "mood", "is_even", "seen_0", "seen_1", "seen_2"]);
    assert_eq!(census.resources, [("lattice".to_owned(), 4900)]);
    simulation.memory().check_canaries().wait().unwrap();

    let mut unwatched = start(MARKET, "");
    unwatched.step(24).unwrap();
    assert_eq!(unwatched.state_hash().unwrap(), simulation.state_hash().unwrap());
}

#[test]
fn without_its_hook_the_state_starts_at_zero_within_its_range() {
    let text = format!(
        "{BARE} struct Globals {{ steps: u32, least: f32, /// @range(2, 5)
        }}
        fn found_globals() -> Globals {{ breed(0); return Globals(7, 3); }}
        fn act() {{ found_globals(); }}
        fn update_globals(globals: ptr<function, Globals>) {{ globals.steps++; }}"
    );
    let censuses = start(&text, "").record(3, 3).unwrap();
    assert_eq!([values(&censuses[0]), values(&censuses[1])], [[0.0, 2.0], [3.0, 2.0]]);
}

#[test]
fn world_state_is_hashed_saved_and_carried_over_a_reload() {
    let mut simulation = start(MARKET, "count=300");
    let mut other = start(&MARKET.replace("BOOM, true", "BOOM, false"), "count=300");
    assert_ne!(simulation.state_hash().unwrap(), other.state_hash().unwrap());
    simulation.step(7).unwrap();
    let saved = Snapshot::from_bytes(&simulation.snapshot().unwrap().to_bytes().unwrap()).unwrap();
    let before = values(&simulation.census().unwrap());

    // Without the lattice, the state has another place among the populations.
    let lacks_cells = |line: &&str| !line.contains("Cell") && *line != "    /// @mean";
    let edited = (MARKET.lines().filter(lacks_cells).collect::<Vec<_>>().join("\n"))
        .replace("@cell(1)", "")
        .replace("round(all.tax)", "0.0")
        .replace("is_even: bool,", "news: f32, is_even: bool,")
        .replace("BOOM, true", "BOOM, 0.5, true");
    let edited = scenario(&edited, "count=300").unwrap();
    let mut reloaded = saved.clone().successor(gpu(), &edited).wait().unwrap();
    assert_eq!(values(&reloaded.census().unwrap()), [&before[..2], &[0.5], &before[2..]].concat());

    let mut restored = Simulation::restore(gpu(), &saved).unwrap();
    let [own, theirs] = [&mut simulation, &mut restored].map(|world| {
        world.step(5).unwrap();
        world.state_hash().unwrap()
    });
    assert_eq!(own, theirs);
}

#[test]
fn a_step_works_out_only_the_measures_that_it_reads() {
    let text = format!(
        "{BARE} fn act() {{}}
        struct Globals {{ top: f32 }}
        /// @max
        fn most(me: Agent) -> f32 {{ return me.n; }}
        /// Working this out is a fault. @histogram(2)
        fn all_n(me: Agent) -> u32 {{ return u32(me.n); }}
        fn update_globals(state: ptr<function, Globals>, all: Measures) {{ state.top = all.READ; }}"
    );
    let kernels = |read: &str| {
        let mut simulation = start(&text.replace("READ", read), "");
        let stage = simulation.blueprint().stages.last().unwrap().kernels.len();
        (stage, simulation.step(3).map_err(|error| error.to_string()))
    };
    assert_eq!(kernels("population"), (1, Ok(())));
    assert_eq!(kernels("most"), (2, Ok(())));
    let fault = "mine.wgsl: a measure gives `all_n` a value above 1, the last bin of its \
                 `@histogram`, in step 1";
    assert_eq!(kernels("all_n.median"), (2, Err(fault.to_owned())));
}

#[test]
fn extremes_medians_and_gini_are_those_of_the_sorted_numbers() {
    let text = "//! @space(9, 9) @founders(count)
        struct Params { count: u32, /// @default(1) @range(0, 9999)
        }
        struct Agent { position: vec2f, wealth: u32, debt: i32 }
        struct Globals { seen: vec4f }
        fn found() -> Agent { return Agent(random_position(), u32(3000 * pow(random(), 3)), -i32(id())); }
        fn act() {}
        /// @histogram(3)
        fn third(me: Agent) -> u32 { return id() % 3; }
        /// @histogram(3000)
        fn wealth(me: Agent) -> u32 { return me.wealth; }
        /// @min
        fn debt(me: Agent) -> i32 { return me.debt; }
        /// @max
        fn corner(me: Agent) -> vec2f { return me.position - 20; }
        /// @derived
        fn gini(all: Measures) -> f32 { return all.wealth.gini; }
        /// @derived
        fn median(all: Measures) -> f32 { return all.wealth.median; }
        /// @derived
        fn ones(all: Measures) -> f32 { return bin_count(all.third, 1) + bin_count(all.third, 3); }
        fn update_globals(globals: ptr<function, Globals>, all: Measures) {
            globals.seen = vec4f(all.debt, all.corner.y, gini(all), median(all));
        }";
    for count in [0, 1, 2, 255, 4096, 9001] {
        let mut simulation = start(text, &format!("count={count}"));
        simulation.step(2).unwrap();
        let census = simulation.census().unwrap();
        let mut wealth = simulation.field("wealth");
        wealth.sort_by(f64::total_cmp);
        let (n, sum) = (wealth.len(), wealth.iter().sum::<f64>());
        let weighted =
            wealth.iter().zip(0..).map(|(x, i)| x * (2.0 * f64::from(i) + 1.0 - n as f64));
        let gini = weighted.sum::<f64>() / (n as f64 * sum).max(1.0);
        let median = if n == 0 { 0.0 } else { wealth[(n - 1) / 2].midpoint(wealth[n / 2]) };
        let corner = |axis: Vec<f64>| axis.into_iter().reduce(f64::max).map(|it| it - 20.0);
        let (debt, y) = ((n > 0).then_some(1.0 - n as f64), corner(simulation.field("y")));
        let ones = ((n + 1) / 3) as f64;
        let expected =
            [debt, corner(simulation.field("x")), y, Some(gini), Some(median), Some(ones)];
        let in_step = [debt.unwrap_or(0.0), y.unwrap_or(0.0), gini, median];
        let found = census.measures.iter().map(|(_, value)| *value);
        let found = found.chain(values(&census).into_iter().map(Some));
        for (found, expected) in found.zip(expected.into_iter().chain(in_step.map(Some))) {
            let error = found.zip(expected).map(|(a, b)| (a - b).abs());
            assert!(
                error.map_or(found == expected, |it| it < 1e-5),
                "{count}: {found:?} {expected:?}"
            );
        }
        let mut bins = vec![0; 3000];
        wealth.iter().for_each(|wealth| bins[*wealth as usize] += 1);
        assert_eq!(census.histograms[1], ("wealth".to_owned(), bins));
        simulation.memory().check_canaries().wait().unwrap();
    }
}

#[test]
fn a_run_ends_in_exactly_that_step_however_it_is_batched() {
    for last in [1, 7, 40, 101] {
        let mut unstopped = start(MARKET, "count=200");
        unstopped.step(last).unwrap();
        let hash = unstopped.state_hash().unwrap();
        assert_eq!(unstopped.stopped_at(), None);
        for (steps, every) in [(1, 1), (last, 1000), (500, 1000), (500, 20)] {
            let mut simulation = start(MARKET, &format!("count=200 last={last}"));
            let (mut timed, mut counted) = (Vec::new(), Vec::new());
            for _ in 0..=last / steps + 1 {
                let advanced = simulation.advance(steps, Some(every), |report| {
                    timed.extend(report.steps.iter().map(|timing| timing.step));
                    counted.extend(report.census.map(|census| census.step));
                    Ok(ControlFlow::Continue(()))
                });
                advanced.wait().unwrap();
            }
            assert_eq!(timed, Vec::from_iter(1..=last));
            assert_eq!(counted, Vec::from_iter((1..=last).filter(|step| step % every == 0)));
            assert_eq!(simulation.census().unwrap().stopped_at, Some(last));
            assert_eq!(
                (simulation.stopped_at(), simulation.state_hash().unwrap()),
                (Some(last), hash)
            );
        }
    }
}

#[test]
fn an_end_outlasts_a_snapshot_and_an_edit_but_not_new_rules_or_a_rewind() {
    let origin = Origin::read(scenario(MARKET, "count=200 last=150").unwrap()).unwrap();
    let mut simulation = origin.start(gpu()).wait().unwrap();
    let mut timeline = Timeline::new(origin);
    timeline.keyframe_interval = Duration::ZERO;
    for steps in [130, 70] {
        simulation.step(steps).unwrap();
        timeline.follow(&mut simulation).unwrap();
    }
    let hash = simulation.state_hash().unwrap();
    for step in [140, 20] {
        timeline.seek(&mut simulation, step).wait().unwrap();
        assert_eq!(simulation.stopped_at(), None);
        simulation.step(500).unwrap();
        assert_eq!((simulation.stopped_at(), simulation.state_hash().unwrap()), (Some(150), hash));
    }

    let saved = Snapshot::from_bytes(&simulation.snapshot().unwrap().to_bytes().unwrap()).unwrap();
    let mut restored = Simulation::restore(gpu(), &saved).unwrap();
    assert_eq!(restored.stopped_at(), Some(150));
    let (population, id) = (restored.census().unwrap().population, restored.field("id")[0]);
    restored.set("last", 999).unwrap().remove_agents(&[id as u64]).unwrap();
    let censuses = restored.record(9, 1).unwrap();
    assert_eq!(censuses.len(), 1);
    assert_eq!(
        (restored.stopped_at(), restored.field("id").len() as u32),
        (Some(150), population - 1)
    );

    let rules = Change::Rules(MARKET.replace("== params.last", "== 160").into(), Vec::new());
    restored.change(rules, None, None).wait().unwrap();
    restored.step(99).unwrap();
    assert_eq!(restored.stopped_at(), Some(160));
}

#[test]
fn a_world_without_state_can_stop_while_its_room_grows() {
    let text = format!(
        "{BARE} fn act() {{ breed(1); }}
        fn update_globals(all: Measures) {{ if all.population > 4000 {{ stop(); }} }}"
    );
    let mut simulation = start(&text, "");
    let last = simulation.record(100, 60).unwrap().pop().unwrap();
    assert_eq!((last.stopped_at, last.population), (Some(9), 9 << 9));
    assert_eq!(last.cells().last(), Some(&("stopped_at".to_owned(), Some(9.0))));
}

#[test]
fn cells_alone_have_a_state_and_an_end() {
    let text = "//! @space(70, 9) @cell(1)
        struct Cell { burnt: bool }
        struct Globals { front: f32, share: f32 }
        fn found_globals() -> Globals { return Globals(3, 0); }
        fn update_cell(cell: ptr<function, Cell>, at: vec2f) { cell.burnt = at.x < globals.front; }
        /// @histogram(2)
        fn states(cell: Cell) -> u32 { return u32(cell.burnt); }
        /// @max
        fn edge(cell: Cell, at: vec2f) -> f32 { return select(0, at.x, cell.burnt); }
        fn update_globals(globals: ptr<function, Globals>, all: Measures) {
            *globals = Globals(all.edge + 2.5, bin_count(all.states, 1) / all.population);
            if all.states.median == 1 { stop(); }
        }";
    let last = start(text, "").record(100, 60).unwrap().pop().unwrap();
    // Step 1 burns three columns, and each later one two.
    assert_eq!((last.stopped_at, values(&last)[0]), (Some(18), 39.0));
    assert_eq!(last.histograms[0].1, [33 * 9, 37 * 9]);
}

#[test]
fn the_counts_of_cells_are_among_the_measures() {
    let text = "//! @space(70, 9) @cell(1)
        struct Cell {
            /// @choices(tree, fire, ash)
            State: u32,
            wet: bool,
        }
        struct Globals { trees: f32 }
        fn found_cell(at: vec2f) -> Cell { return Cell(u32(at.x < 1), at.x > 5 && at.x < 7); }
        fn update_cell(cell: ptr<function, Cell>) {
            let catches = cell.State == TREE && !cell.wet && neighbour(AROUND[2]).State == FIRE;
            if cell.State == FIRE { cell.State = ASH; } else if catches { cell.State = FIRE; }
        }
        /// @derived
        fn dry(all: Measures) -> f32 { return all.population - all.cells_wet; }
        fn update_globals(globals: ptr<function, Globals>, all: Measures) {
            globals.trees = all.cells_state_tree;
            if all.cells_state_fire == 0 { stop(); }
        }";
    let last = start(text, "").record(100, 60).unwrap().pop().unwrap();
    assert_eq!((last.stopped_at, values(&last)[0]), (Some(5), 65.0 * 9.0));
    let found: Vec<_> = last.measures.iter().map(|(_, value)| value.unwrap() / 9.0).collect();
    assert_eq!(found, [68.0, 65.0, 0.0, 5.0, 2.0]);
    let error = scenario(&text.replace("cells_wet", "cells_wett"), "").unwrap_err().to_string();
    assert!(error.contains("did you mean `cells_wet`?"), "{error}");
}

#[test]
fn a_file_keeps_its_own_use_of_these_names() {
    let text = format!(
        "{BARE} struct Globals {{ turn: mat2x2f, step: f32 }}
        struct Histogram {{ n: f32 }}
        fn found_globals(n: f32) {{}}
        fn update_globals(globals: ptr<function, Globals>) {{ globals.step += 2.0; }}
        fn stop() -> f32 {{ return 1.0; }}
        fn act(me: ptr<function, Agent>) {{
            var globals: Globals;
            update_globals(&globals);
            me.n = globals.step + stop() + Histogram(4.0).n;
        }}"
    );
    let mut simulation = start(&text, "");
    simulation.step(2).unwrap();
    assert_eq!(rows(&mut simulation, ["n"]), [[7.0]; 9]);
    assert_eq!((simulation.blueprint().populations.len(), simulation.stage_names().len()), (1, 2));
    assert!(simulation.warnings()[0].contains("teem would, if it were: fn found_globals()"));
}

#[test]
fn mistakes_with_world_state_are_named() {
    let state =
        "struct Globals { a: f32 } fn update_globals(g: ptr<function, Globals>) { g.a = 1; }";
    let histogram = |bins: &str, ty: &str| {
        format!("fn act() {{}}\n/// @histogram({bins})\nfn h(me: Agent) -> {ty} {{ return 1; }}")
    };
    for (text, wanted) in [
        (format!("{state} fn act() {{ globals.a += 1; }}"), ":4:96: only `update_globals` can"),
        (format!("{state} fn act() {{ stop(); }}"), "`stop` cannot be used in `act`"),
        ("fn act() { let a = globals.a; }".into(), "`globals` needs a `struct Globals`"),
        ("fn act() {} fn update_global() { stop(); }".into(), "this needs fn update_globals("),
        (
            format!(
                "{state} fn act() {{}}\n/// @count\nfn a(me: Agent) -> bool {{ return true; }}"
            ),
            "a column `a`",
        ),
        (
            state.replace("a: f32", "a: f32, b: array<f32, 64>") + "fn act() {}",
            "limit of 64 numbers",
        ),
        (histogram("9", "f32"), "write: fn h(me: Agent) -> u32"),
        (histogram("0.5", "u32"), "the bins are a whole number"),
        (histogram("1e30", "u32"), "limit of 16384 bins"),
    ] {
        let found = refusal(&format!("{BARE}{text}"));
        assert!(found.contains(wanted), "{found}");
    }
    let text = state.replace("= 1;", "= 1 / (3 - f32(step_number())); if g.a > 2 { stop(); }");
    let mut simulation = start(&format!("{BARE}{text} fn act() {{}}"), "");
    let fault = simulation.step(9).unwrap_err().to_string();
    assert_eq!(fault, "mine.wgsl: `update_globals` makes `a` NaN or infinite, in step 3");
    assert_eq!(simulation.stopped_at(), None);
}
