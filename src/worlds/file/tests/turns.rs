//! Steps that are cut into turns.

use super::{rows, scenario, start};
use crate::simulation::Simulation;
use crate::testing::gpu;

fn lattice(simulation: &mut Simulation, name: &str) -> Vec<f64> {
    simulation.resource("lattice").unwrap().field(name).unwrap()
}

/// Each notes how many have acted before its turn.
fn queue(count: u32, turns: u32) -> String {
    format!(
        "//! @space(1, 1) @cell(1) @founders({count}) @turns({turns})
        struct Agent {{ position: vec2f, earlier: f32, acts: u32 }}
        struct Cell {{ done: f32 }}
        fn found() -> Agent {{ return Agent(); }}
        fn act(me: ptr<function, Agent>) {{
            me.earlier = sample(me.position).done;
            me.acts++;
            deposit_done(me.position, 1.0);
        }}
        fn update_cell(cell: ptr<function, Cell>) {{ cell.done = 0.0; }}"
    )
}

#[test]
fn each_acts_once_and_sees_what_earlier_turns_did() {
    for (count, turns) in [(0, 3), (1, 25), (24, 25), (1000, 25), (4001, 2), (9, 1), (300, 100)] {
        let mut simulation = start(&queue(count, turns), "");
        simulation.step(3).unwrap();
        assert!(simulation.field("acts").iter().all(|acts| *acts == 3.0));
        let mut earlier = simulation.field("earlier");
        earlier.sort_by(f64::total_cmp);
        let (mut done, sizes) = (0, count / turns..=count.div_ceil(turns));
        for turn in earlier.chunk_by(|a, b| a == b) {
            assert!(turn[0] == done as f64 && sizes.contains(&(turn.len() as u32)), "{count}");
            done += turn.len();
        }
        assert_eq!(done, count as usize);
    }
}

#[test]
fn every_order_is_as_likely() {
    let mut simulation = start(&queue(24_000, 4), "");
    let mut counts = std::collections::HashMap::new();
    let (mut last, mut repeats) = (Vec::new(), 0);
    for _ in 0..2 {
        simulation.step(1).unwrap();
        let turns: Vec<_> = simulation.field("earlier").iter().map(|it| *it as u32).collect();
        turns.chunks(4).for_each(|order| *counts.entry(order.to_vec()).or_insert(0.0) += 1.0);
        repeats = turns.iter().zip(&last).filter(|(now, before)| now == before).count();
        last = turns;
    }
    let pearson: f64 = counts.values().map(|count: &f64| (count - 500.0).powi(2) / 500.0).sum();
    assert!(counts.len() == 24 && pearson < 50.0, "{counts:?}");
    assert!(repeats.abs_diff(6000) < 300, "{repeats}");
}

/// Agents take grass and spread dung, and note their turn by a clock in the first cell.
const PASTURE: &str = "//! @space(12, 1) @wrap @cell(1) @founders(40) @turns(5)
    struct Agent { position: vec2f, turn: f32, seen: f32, got: f32 }
    struct Cell {
        clock: f32,
        /// @regrow(7, 40)
        grass: f32,
        /*more*/
        /// @range(0, 30)
        dung: f32,
    }
    fn found() -> Agent { return Agent(vec2f(f32(id() * id() % 12), world_centre().y), 0, 0, 0); }
    fn found_cell() -> Cell { var cell: Cell; cell.grass = 40.0; return cell; }
    fn act(me: ptr<function, Agent>) {
        me.turn = sample(vec2f()).clock / 8.0;
        me.seen = sample(me.position + vec2f(1, 0)).dung;
        deposit_clock(vec2f(), 1.0);
        take_grass(me.position, f32(1 + id() % 4));
    }
    fn settle(me: ptr<function, Agent>, outcome: Outcome) {
        me.got = outcome.taken.grass;
        for (var x = 0.0; x < 3; x += 1) { deposit_dung(me.position + vec2f(x, 0), me.got - 1.0); }
    }
    fn update_cell(cell: ptr<function, Cell>) { cell.clock = 0.0; }";

fn is_near(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-3
}

/// Holds what the agents see and get in some steps against a serial version, and gives its grass
/// and dung.
fn graze(simulation: &mut Simulation, steps: u32) -> [[f64; 12]; 2] {
    let (mut grass, mut dung) = ([40.0f64; 12], [0.0f64; 12]);
    for _ in 0..steps {
        simulation.step(1).unwrap();
        let agents = rows(simulation, ["id", "x", "turn", "seen", "got"]);
        for turn in (0..5).map(f64::from) {
            let acting = || agents.iter().filter(|agent| agent[2] == turn);
            let (mut demands, mut deposits) = ([0.0; 12], [0.0; 12]);
            acting().for_each(|[id, x, ..]| demands[*x as usize] += 1.0 + id % 4.0);
            for &[id, x, _, seen, got] in acting() {
                let cell = x as usize;
                let share = (1.0 + id % 4.0) * (grass[cell] / demands[cell]).min(1.0);
                assert!(is_near(seen, dung[(cell + 1) % 12]) && is_near(got, share), "{id}");
                (0..3).for_each(|far| deposits[(cell + far) % 12] += share - 1.0);
            }
            assert_eq!(acting().count(), 8);
            for cell in 0..12 {
                grass[cell] = (grass[cell] - demands[cell]).max(0.0);
                dung[cell] = (dung[cell] + deposits[cell]).clamp(0.0, 30.0);
            }
        }
        grass = grass.map(|amount| (amount + 7.0).min(40.0));
    }
    [grass, dung]
}

#[test]
fn takes_and_deposits_agree_with_a_serial_version() {
    let mut simulation = start(PASTURE, "");
    for (name, expected) in ["grass", "dung"].into_iter().zip(graze(&mut simulation, 4)) {
        let found = lattice(&mut simulation, name);
        assert!(found.iter().zip(expected).all(|(a, b)| is_near(*a, b)), "{found:?}");
    }
}

/// The agents' row is the middle one, so its changes lie in both buffers.
#[test]
fn so_they_do_on_a_lattice_that_spans_buffers() {
    let text = PASTURE.replace("/*more*/", "a: u32, b: u32, c: u32, d: u32, e: u32,");
    let mut simulation = start(&text.replace("(12, 1)", "(12, 350001)"), "");
    let buffers = simulation.blueprint().buffers().unwrap();
    assert!(buffers.iter().any(|buffer| buffer.label.starts_with("lattice changes_1")));
    assert_eq!(simulation.blueprint().populations[1].columns.len(), 2);
    graze(&mut simulation, 2);
}

#[test]
fn with_a_turn_each_agents_move_as_in_a_serial_version() {
    let text = "//! @space(30, 1) @wrap @cell(1) @one_per_cell @founders(24) @turns(25)
        struct Agent { position: vec2f, turn: f32, sum: u32 }
        struct Cell { clock: f32 }
        fn found() -> Agent { return Agent(random_position(), 0.0, id()); }
        fn act(me: ptr<function, Agent>) {
            me.turn = sample(vec2f()).clock;
            deposit_clock(vec2f(), 1.0);
            me.sum += occupant(me.position - vec2f(1, 0)).sum;
            move_to(me.position + vec2f(1, 0));
        }";
    let mut simulation = start(text, "");
    let mut expected = rows(&mut simulation, ["x", "sum"]);
    for _ in 0..8 {
        simulation.step(1).unwrap();
        let mut order = rows(&mut simulation, ["turn", "id"]);
        order.sort_by(|a, b| a[0].total_cmp(&b[0]));
        for id in order.into_iter().map(|[_, id]| id as usize) {
            let [x, sum] = expected[id];
            let at = |x: f64| expected.iter().find(|agent| agent[0] == x.rem_euclid(30.0));
            let ahead = if at(x + 1.0).is_some() { x } else { (x + 1.0) % 30.0 };
            expected[id] = [ahead, sum + at(x - 1.0).map_or(0.0, |behind| behind[1])];
        }
        assert_eq!(rows(&mut simulation, ["x", "sum"]), expected);
    }
}

#[test]
fn a_run_depends_on_neither_its_room_nor_a_snapshot() {
    let text = |limits: &str| {
        let rules = "if chance(0.5) { breed(1); } if chance(0.1) { die(AGE); } me.got =";
        let text = PASTURE.replace("me.got =", rules).replace("me.got - 1.0", "1e-7 * random()");
        text.replace("@turns(5)", &format!("@turns(5) @deaths(age) {limits}"))
    };
    let hash = |mut simulation: Simulation| {
        simulation.step(14 - simulation.steps_begun()).unwrap();
        assert!(simulation.census().unwrap().population > 2000);
        simulation.state_hash().unwrap()
    };
    let roomy = hash(start(&text("@capacity(99999)"), ""));
    assert_eq!(hash(start(&text(""), "")), roomy);
    let mut stopped = start(&text(""), "");
    stopped.step(6).unwrap();
    assert_eq!(hash(Simulation::restore(gpu(), &stopped.snapshot().unwrap()).unwrap()), roomy);
}

#[test]
fn what_cannot_go_with_turns_is_an_error_at_its_line() {
    let meeting = queue(9, 5).replace("@cell(1)", "@cell(1) @reach(1)") + "\nfn meet() {}";
    for (text, line, words) in [
        (meeting, 11, "`meet` cannot be used with `@turns`"),
        (queue(9, 0), 1, "must be from 1 to 100"),
        (queue(9, 101), 1, "must be from 1 to 100"),
        (queue(9, 5).replace("@turns(5)", "@turns(5 / 2)"), 1, "this is 2.5, and must be whole"),
    ] {
        let error = scenario(&text, "").unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("mine.wgsl:{line}:")) && error.contains(words),
            "{error}"
        );
    }
}
