//! Worlds with one agent to a cell.

use std::collections::{HashMap, HashSet};

use glam::Vec2;

use super::{rows, scenario, start};
use crate::platform::Wait;
use crate::scenario::{Change, Touch};
use crate::simulation::Simulation;
use crate::table::{Table, Values};
use crate::testing::gpu;

/// On 20 by 20 cells. Its measures tell whether the occupancy agrees with the agents.
fn world(annotations: &str, rules: &str) -> String {
    format!(
        "//! @space(20, 20) @cell(1) @one_per_cell {annotations}
        struct Agent {{ position: vec2f, mark: u32, note: f32 }}
        fn found() -> Agent {{ return Agent(random_position(), id() + 1, 0.0); }}
        {rules}
        /// @count
        fn at_home(me: Agent) -> bool {{
            let there = occupant(me.position);
            return there.mark == me.mark && there.note == me.note && all(there.position == me.position);
        }}
        /// @derived
        fn occupied(all: Measures) -> f32 {{
            var count = 0.0;
            for (var i = 0; i < 400; i++) {{ count += f32(!is_empty(vec2f(vec2i(i % 20, i / 20)))); }}
            return count;
        }}"
    )
}

const IDLE: &str = "fn act() {}";
const ROAMING: &str = "fn act() { move_to(random_empty_cell()); }";

fn measure(simulation: &mut Simulation, name: &str) -> f64 {
    let cells = simulation.census().unwrap().cells();
    cells.into_iter().find(|(known, _)| known == name).unwrap().1.unwrap()
}

fn cell([x, y]: [f64; 2]) -> (i32, i32) {
    assert_eq!([x.fract(), y.fract()], [0.5, 0.5]);
    (x as i32, y as i32)
}

/// Each agent's cell, by id. No two are the same, and the rules find just those occupied.
#[track_caller]
fn cells(simulation: &mut Simulation) -> Vec<(i32, i32)> {
    let cells: Vec<_> = rows(simulation, ["x", "y"]).into_iter().map(cell).collect();
    assert_eq!(cells.iter().collect::<HashSet<_>>().len(), cells.len());
    let found = ["at_home", "occupied"].map(|name| measure(simulation, name));
    assert_eq!(found, [cells.len() as f64; 2]);
    cells
}

fn places(x: &[f64], y: &[f64]) -> Table {
    Table::new().with("x", Values::Floats(x.to_vec())).with("y", Values::Floats(y.to_vec()))
}

/// Pearson's statistic over its degrees of freedom, which is near 1 if all were as likely.
fn unevenness<T>(counts: &HashMap<T, f64>, kinds: usize) -> f64 {
    assert_eq!(counts.len(), kinds);
    let mean = counts.values().sum::<f64>() / kinds as f64;
    counts.values().map(|count| (count - mean).powi(2) / mean).sum::<f64>() / (kinds - 1) as f64
}

#[test]
fn founders_get_a_cell_each_however_full_the_world_is() {
    for count in [0, 1, 63, 380, 400] {
        let mut simulation = start(&world(&format!("@founders({count})"), ROAMING), "");
        assert_eq!(cells(&mut simulation).len(), count);
        simulation.step(5).unwrap();
        assert_eq!(cells(&mut simulation).len(), count);
    }
    let heaped = world("@founders(380)", IDLE).replace("random_position()", "vec2f(3.2, 20.0)");
    assert!(cells(&mut start(&heaped, "")).contains(&(3, 19)));
    let error = scenario(&world("@founders(401)", IDLE), "").unwrap_err().to_string();
    assert!(error.contains("mine.wgsl:1:") && error.contains("401 agents do not fit into 400"));
}

#[test]
fn a_large_space_is_filled_to_its_last_cell_in_three_dimensions() {
    let text = "//! @space(140, 130, 120) @centred @wrap @cell(2) @one_per_cell @founders(272999)
        struct Agent { position: vec3f }
        fn found() -> Agent { return Agent(random_position()); }
        fn act() { if id() == step_number() { move_to(random_empty_cell()); } }";
    let mut simulation = start(text, "");
    let before = rows(&mut simulation, ["x", "y", "z"]);
    simulation.step(2).unwrap();
    let after = rows(&mut simulation, ["x", "y", "z"]);
    assert!(after[1] != before[1] && after[2] == before[1] && after[3..] == before[3..]);
    let middles = after.iter().map(|[x, y, z]| [x + 69.0, y + 64.0, z + 59.0].map(|it| it / 2.0));
    let cells = middles.inspect(|it| assert!(it.iter().all(|it| it.fract() == 0.0 && *it >= 0.0)));
    assert_eq!(cells.map(|it| it.map(|it| it as u32)).collect::<HashSet<_>>().len(), 272_999);
}

#[test]
fn moves_are_as_a_serial_version_allows() {
    let rules = "fn way(mark: u32) -> vec2f { return vec2f(vec2u(mark % 3, mark / 3 % 3)) - 1.0; }
        fn act(me: ptr<function, Agent>) { move_to(me.position + way(me.mark + step_number())); }
        fn settle(me: ptr<function, Agent>, outcome: Outcome) {
            me.note = select(-1.0, me.position.x, outcome.moved);
        }";
    for edges in ["@walls", "@wrap"] {
        let mut simulation = start(&world(&format!("@founders(200) {edges}"), rules), "");
        for step in 1..=6 {
            let before = cells(&mut simulation);
            simulation.step(1).unwrap();
            let (after, notes) = (cells(&mut simulation), rows(&mut simulation, ["note"]));
            let mut winners = HashMap::new();
            for (id, (x, y)) in before.iter().enumerate() {
                let mark = id as i32 + 1 + step;
                let (x, y) = (x + mark % 3 - 1, y + mark / 3 % 3 - 1);
                let wanted = (x.rem_euclid(20), y.rem_euclid(20));
                let has_moved = after[id] != before[id];
                if (edges == "@wrap" || wanted == (x, y)) && !before.contains(&wanted) {
                    *winners.entry(wanted).or_insert(0) += u32::from(after[id] == wanted);
                    assert!(!has_moved || after[id] == wanted);
                } else {
                    assert!(!has_moved);
                }
                assert_eq!(notes[id], [if has_moved { f64::from(wanted.0) + 0.5 } else { -1.0 }]);
            }
            assert!(winners.len() > 30 && winners.values().all(|count| *count == 1));
        }
    }
}

#[test]
fn each_contender_is_as_likely_to_win() {
    let rules = "fn act(me: ptr<function, Agent>) {
            move_to(select(vec2f(f32(id()), 0.0), vec2f(9.0), step_number() % 2 == 0));
        }
        fn settle(me: ptr<function, Agent>) { me.note += f32(me.position.y > 9.0); }";
    let text = world("@founders(10)", rules).replace("random_position()", "vec2f(f32(id()), 0.0)");
    let mut simulation = start(&text, "");
    simulation.step(2000).unwrap();
    let wins: HashMap<_, _> = (0..).zip(simulation.field("note")).collect();
    assert_eq!(wins.values().sum::<f64>(), 1000.0);
    assert!(unevenness(&wins, 10) < 3.1, "{wins:?}");
}

#[test]
fn empty_cells_are_drawn_evenly_however_few_they_are() {
    let rules = "fn act(me: ptr<function, Agent>) {
        me.note = dot(floor(random_empty_cell()), vec2f(1.0, 20.0));
    }";
    for (count, most) in [(200, 1.35), (380, 2.3), (396, 5.4)] {
        let mut simulation = start(&world(&format!("@founders({count})"), rules), "");
        let (taken, mut draws) = (cells(&mut simulation), HashMap::new());
        for _ in 0..30 {
            simulation.step(1).unwrap();
            for number in simulation.field("note").into_iter().map(|number| number as i32) {
                *draws.entry((number % 20, number / 20)).or_default() += 1.0;
            }
        }
        assert!(taken.iter().all(|cell| !draws.contains_key(cell)));
        assert!(unevenness(&draws, 400 - count) < most, "{count}");
    }
}

#[test]
fn a_child_without_a_cell_is_refused_and_costs_nothing() {
    // The children go to the right and below, and remember which way.
    let rules = "fn act() { breed(2); }
        fn born(child: ptr<function, Agent>, order: u32) {
            let is_below = chance(0.5);
            child.position += f32(1 + order) * select(vec2f(1, 0), vec2f(0, 1), is_below);
            child.mark = 10 * generation() + 2 * order + u32(is_below);
            child.note = 0.0;
        }
        fn after_birth(me: ptr<function, Agent>, children: u32) { me.note += f32(children); }";
    let mut simulation = start(&world("@founders(150)", rules), "");
    simulation.log_births_and_deaths().wait().unwrap();
    simulation.step(1).unwrap();
    let (cells, census) = (cells(&mut simulation), simulation.census().unwrap());
    let agents = rows(&mut simulation, ["id", "parent", "mark", "note"]);
    assert!(census.births > 80 && census.refused_births > 80);
    assert_eq!(census.births + census.refused_births, 300);
    assert_eq!(simulation.take_records().unwrap().births.len() as u64, census.births);
    let mut children = vec![0.0; agents.len()];
    for (index, [id, parent, mark, _]) in agents.iter().enumerate().skip(150) {
        let ((x, y), mark) = (cells[*parent as usize], *mark as i32 - 10);
        let far = 1 + mark / 2;
        assert_eq!(cells[index], if mark % 2 == 1 { (x, y + far) } else { (x + far, y) });
        assert_eq!(*id, index as f64);
        children[*parent as usize] += 1.0;
    }
    assert!(agents.iter().map(|agent| agent[3]).eq(children));
}

#[test]
fn the_dead_are_replaced_even_in_a_full_world() {
    let rules = "fn act() { if chance(0.3) { die(AGE); breed(1); } }
        fn born(child: ptr<function, Agent>) { child.position = random_empty_cell(); }";
    for (count, turns) in [(400, ""), (380, "@turns(7)")] {
        let text = world(&format!("@founders({count}) @deaths(age) {turns}"), rules);
        let mut simulation = start(&text, "");
        simulation.step(20).unwrap();
        let census = simulation.census().unwrap();
        assert!(census.births > 2000 && census.refused_births == 0);
        assert_eq!(cells(&mut simulation).len(), count);
    }
}

#[test]
fn trying_out_a_child_leaves_the_wide_arrays_of_its_parent_alone() {
    let text = "//! @space(20, 1) @cell(1) @one_per_cell @founders(1)
        struct Agent { position: vec2f, genes: array<f32, 20> }
        fn found() -> Agent { var me: Agent; me.genes[19] = 1.0; return me; }
        fn act() { breed(1); }
        fn born(child: ptr<function, Agent>) { child.genes[19] += 2.0; child.position.x += child.genes[19]; }";
    let mut simulation = start(text, "");
    simulation.step(2).unwrap();
    assert_eq!(rows(&mut simulation, ["x", "genes_19"]), [[0.5, 1.0], [3.5, 3.0], [8.5, 5.0]]);
}

/// Moves, claims, births, deaths and arrivals, with a sort in each step.
fn busy(limits: &str) -> String {
    format!(
        "//! @space(60, 60) @wrap @cell(1) @one_per_cell @founders(10) @reach(1.5)
        //! @deaths(eaten) @arrivals(900) {limits}
        struct Agent {{ position: vec2f, mark: u32 }}
        fn found() -> Agent {{ return Agent(vec2f(random_between(0.0, 9.0), 0.0), id()); }}
        fn meet() {{ if chance(0.003) {{ claim(1.0); }} }}
        fn act(me: ptr<function, Agent>) {{
            me.mark += occupant(me.position + 1.0).mark;
            move_to(me.position + 2.0 * random_direction());
            if chance(0.5) {{ breed(2); }}
        }}
        fn settle(me: ptr<function, Agent>, outcome: Outcome) {{ if outcome.claimed {{ die(EATEN); }} }}
        fn born(child: ptr<function, Agent>, order: u32) {{
            child.position = select(random_empty_cell(), child.position + 1.0, order == 1);
        }}"
    )
}

#[test]
fn a_run_depends_on_neither_its_room_nor_a_snapshot() {
    let outcome = |mut simulation: Simulation| {
        simulation.step(18 - simulation.steps_begun()).unwrap();
        let places = rows(&mut simulation, ["x", "y"]).into_iter().map(cell);
        let census = simulation.census().unwrap();
        assert_eq!(places.collect::<HashSet<_>>().len(), census.population as usize);
        (simulation.state_hash().unwrap(), census.population, census.refused_births)
    };
    let roomy = outcome(start(&busy("@capacity(100000)"), ""));
    assert!(roomy.1 > 3500, "{roomy:?}");
    assert_eq!(outcome(start(&busy(""), "")), roomy);
    let mut stopped = start(&busy(""), "");
    stopped.step(7).unwrap();
    assert_eq!(outcome(Simulation::restore(gpu(), &stopped.snapshot().unwrap()).unwrap()), roomy);
    assert_eq!(outcome(start(&busy("@capacity(2000)"), "")).1, 2000);
}

#[test]
fn children_that_the_capacity_refuses_leave_their_cells_empty() {
    let rules = "fn act() { breed(3); if chance(0.2) { die(AGE); } }
        fn born(child: ptr<function, Agent>) { child.position = random_position(); }";
    let mut simulation = start(&world("@founders(90) @capacity(100) @deaths(age)", rules), "");
    simulation.step(30).unwrap();
    assert_eq!(cells(&mut simulation).len(), 100);
}

#[test]
fn arrivals_fill_the_cells_and_are_then_refused() {
    let mut simulation = start(&world("@founders(10) @arrivals(6000)", ROAMING), "");
    simulation.step(5).unwrap();
    assert_eq!(cells(&mut simulation).len(), 400);
    assert_eq!(simulation.census().unwrap().refused_births, 110);
}

#[test]
fn tools_and_edits_never_put_two_into_a_cell() {
    let mut simulation = start(&world("@founders(380)", IDLE), "");
    let touch = |simulation: &mut Simulation, tool: &str| {
        let touch = Touch {
            tool: tool.into(),
            at: Vec2::splat(9.0),
            radius: 3.0,
            choice: 0,
            seed: 1,
            value: None,
        };
        simulation.change(Change::Touch(touch), None, None).wait().unwrap();
    };
    let founders = cells(&mut simulation);
    touch(&mut simulation, "creatures");
    let (x, y) = (f64::from(founders[0].0), f64::from(founders[0].1));
    simulation.add_agents(&places(&[x, x], &[y, y])).unwrap();
    let before = cells(&mut simulation);
    assert!(before.len() == 390 && before[..380] == founders);
    let error = simulation.add_agents(&places(&[x; 11], &[y; 11])).unwrap_err().to_string();
    assert!(error.contains("room for 10 more"), "{error}");

    let moving = |ids: &[i64], to: &[(i32, i32)]| {
        let (x, y): (Vec<_>, Vec<_>) =
            to.iter().map(|(x, y)| (f64::from(*x), f64::from(*y))).unzip();
        places(&x, &y).with("id", Values::Integers(ids.to_vec()))
    };
    let error = simulation.edit_agents(&moving(&[5], &[before[7]])).unwrap_err().to_string();
    assert!(error.contains("agents 5 and 7 would share the cell"), "{error}");
    assert_eq!(cells(&mut simulation), before);
    simulation.edit_agents(&moving(&[5, 7], &[before[7], before[5]])).unwrap();
    assert_eq!(cells(&mut simulation)[5..8], [before[7], before[6], before[5]]);

    simulation.remove_agents(&[1, 2]).unwrap();
    assert_eq!(cells(&mut simulation).len(), 388);
    touch(&mut simulation, "erase");
    assert!(cells(&mut simulation).len() < 370);
    (0..9).for_each(|_| touch(&mut simulation, "creatures"));
    assert_eq!(cells(&mut simulation).len(), 400);
}

#[test]
fn rows_of_a_start_that_share_a_cell_are_parted_with_a_warning() {
    let world = scenario(&world("@founders(9)", IDLE), "").unwrap();
    let table = places(&[3.0, 3.9, 7.0], &[4.0, 4.2, 20.0]);
    let mut simulation = Simulation::with_founders(gpu(), &world, &table).unwrap();
    let cells = cells(&mut simulation);
    assert!(cells[..2].contains(&(3, 4)) && cells[2] == (7, 19), "{cells:?}");
    assert!(simulation.setup_warnings()[0].starts_with("1 of the founders' rows find their cell"));
    let error = Simulation::with_founders(gpu(), &world, &places(&[1.0; 401], &[1.0; 401]));
    assert!(error.unwrap_err().to_string().contains("401 agents do not fit into 400 cells"));
}

#[test]
fn new_rules_part_the_agents_or_are_refused() {
    let loose = "//! @space(20, 20) @founders(380)
        struct Agent { position: vec2f }
        fn found() -> Agent { return Agent(random_position()); }
        fn act() {}";
    let mut simulation = start(loose, "");
    let mut reload = |text: String| {
        simulation.change(Change::Rules(text.as_str().into(), Vec::new()), None, None).wait()
    };
    let coarse = world("@founders(50)", ROAMING).replace("@cell(1)", "@cell(2)");
    let error = reload(coarse).unwrap_err().to_string();
    assert!(error.contains("room for 100 agents, and 380 are alive"), "{error}");
    reload(world("@founders(380) @turns(3)", ROAMING)).unwrap();
    assert_eq!(cells(&mut simulation).len(), 380);
    simulation.step(3).unwrap();
    assert_eq!(cells(&mut simulation).len(), 380);
}

#[test]
fn what_cannot_go_with_it_is_an_error_at_its_line() {
    let breeding =
        "fn act() { breed(1); }\nfn born(child: ptr<function, Agent>) { child.mark = id(); }";
    let plain = |rules| world("@founders(9)", rules);
    for (text, line, words) in [
        (world("@founders(9) @open", IDLE), 1, "`@open` contradicts `@one_per_cell`"),
        (world("@founders(9) @cull_above(9)", IDLE), 1, "`@capacity` can lower that"),
        (plain(IDLE).replace("@cell(1)", ""), 1, "this needs //! @cell(size)"),
        (plain(ROAMING).replace("@one_per_cell", ""), 4, "this needs //! @one_per_cell"),
        (plain("fn act(me: ptr<function, Agent>) { (*me).position.x += 1.0; }"), 4, "move_to("),
        (plain("fn act() {}\nfn settle() { move_to(vec2f()); }"), 5, "cannot be used in `settle`"),
        (plain(breeding), 5, "`id` cannot be used in `born`"),
    ] {
        let error = scenario(&text, "").unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("mine.wgsl:{line}:")) && error.contains(words),
            "{error}"
        );
    }
    let mut simulation = start(&plain("fn act(me: ptr<function, Agent>) { *me = found(); }"), "");
    let error = simulation.step(1).unwrap_err().to_string();
    assert!(error.contains("`act` changes `position`") && error.contains("agent 0"), "{error}");
}
