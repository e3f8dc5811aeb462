//! Each thing that a world can say, against what it must give.

use glam::DVec3;

use super::{rows, start};
use crate::platform::Wait;

#[test]
fn neighbours_are_exact_in_3d_for_each_kind_of_edge_and_a_reach_of_ones_own() {
    let text = "//! @space(8, 6, 5) @centred @edges(edges) @founders(600) @reach(2)
        struct Params {
            /// @choices(wrap, walls, open) @default(wrap)
            edges: u32,
        }
        struct Agent { position: vec3f, sight: f32, mass: f32, seen: u32, pull: vec3f, heavy: bool }
        struct Senses { count: u32, pull: vec3f, more: array<f32, 9>, heavy: bool }
        fn found() -> Agent { return Agent(random_position(), 2.0 * random(), random(), 0, vec3f(), false); }
        fn reach(me: Agent) -> f32 { return me.sight; }
        fn meet(me: Agent, other: Agent, offset: vec3f, senses: ptr<function, Senses>) {
            senses.count += 1;
            senses.pull += other.mass * offset;
            senses.heavy |= other.mass > 0.9;
        }
        fn act(me: ptr<function, Agent>, senses: Senses) {
            me.seen = senses.count;
            me.pull = senses.pull;
            me.heavy = senses.heavy;
            me.position.x += 3.0;
        }";
    let size = DVec3::new(8.0, 6.0, 5.0);
    for edges in ["wrap", "walls", "open"] {
        let mut simulation = start(text, &format!("edges={edges}"));
        let before = rows(&mut simulation, ["x", "y", "z", "sight", "mass"]);
        simulation.step(1).unwrap();
        let after = rows(&mut simulation, ["seen", "pull_x", "pull_y", "pull_z", "heavy", "x"]);
        for (me, found) in before.iter().zip(after) {
            let offset = |other: &[f64; 5]| {
                let offset = DVec3::from_slice(other) - DVec3::from_slice(me);
                if edges == "wrap" { offset - size * (offset / size).round() } else { offset }
            };
            let met: Vec<_> =
                before.iter().filter(|o| *o != me && offset(o).length() < me[3]).collect();
            let pull: DVec3 = met.iter().map(|other| other[4] * offset(other)).sum();
            assert_eq!(
                (found[0], found[4] == 1.0),
                (met.len() as f64, met.iter().any(|o| o[4] > 0.9))
            );
            assert!(pull.distance(DVec3::from_slice(&found[1..])) < 1e-3);
            let x = match (edges, me[0] + 3.0) {
                ("wrap", x) if x > 4.0 => x - 8.0,
                ("walls", x) => x.min(4.0),
                (_, x) => x,
            };
            assert!((found[5] - x).abs() < 1e-5);
        }
    }
}

#[test]
fn a_claim_has_one_winner_and_both_learn_of_each_other_as_they_are_after_act() {
    let text = "//! @space(20, 20) @wrap @founders(2000) @reach(1)
        struct Agent { position: vec2f, tag: i32, wanted: i32, prize: i32, winner: i32 }
        struct Senses { best: i32 }
        fn found() -> Agent { return Agent(random_position(), i32(id()) + 1, 0, 0, 0); }
        fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
            claim(f32(other.tag));
            senses.best = max(senses.best, other.tag);
        }
        fn act(me: ptr<function, Agent>, senses: Senses) { me.tag = -me.tag; me.wanted = senses.best; }
        fn settle(me: ptr<function, Agent>, outcome: Outcome) {
            me.prize = select(0, -outcome.prize.tag, outcome.won);
            me.winner = select(0, -outcome.claimant.tag, outcome.claimed);
            me.tag = 0;
        }";
    let mut simulation = start(text, "");
    simulation.step(1).unwrap();
    let all = rows(&mut simulation, ["wanted", "prize", "winner"]);
    for (&[wanted, prize, winner], tag) in all.iter().zip(1..) {
        let of = |tag: f64| all[tag as usize - 1];
        assert!(prize == 0.0 || (prize == wanted && of(prize)[2] == f64::from(tag)));
        assert!(winner == 0.0 || of(winner)[1] == f64::from(tag));
        assert!(wanted == 0.0 || of(wanted)[2] != 0.0);
    }
    assert!((50..1000).contains(&all.iter().filter(|row| row[1] != 0.0).count()));
}

const FAMILY: &str = "//! @space(9, 9) @founders(100) @capacity(room) @deaths(age, luck) @reach(1)
    struct Params {
        /// @default(1000)
        room: u32,
    }
    struct Agent {
        position: vec2f,
        order: u32,
        paid: u32,
        /// @gene @range(-4, 4)
        bias: f32,
        heard: f32,
        weights: array<array<f32, 8>, 32>,
    }
    struct Senses { most: f32 }
    fn found() -> Agent {
        var me: Agent;
        me.bias = 3.0;
        for (var i = 0; i < 256; i++) { me.weights[i / 8][i % 8] = f32(1000 * id()) + f32(i); }
        return me;
    }
    fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
        senses.most = max(senses.most, other.weights[0][1]);
    }
    fn act(me: ptr<function, Agent>, senses: Senses) {
        me.heard = senses.most;
        if generation() == 0 && step_number() == 1 {
            breed(id() % 4);
            if id() % 5 == 0 { die(LUCK); }
        }
    }
    fn born(child: ptr<function, Agent>, order: u32) {
        child.order = order + 1;
        child.bias += 2.0;
        (*child).weights[31][7] += 0.5;
    }
    fn after_birth(me: ptr<function, Agent>, children: u32) { me.paid = children; }";

#[test]
fn children_inherit_wide_arrays_and_a_parent_pays_only_for_those_with_room() {
    for room in [1000, 150] {
        let mut simulation = start(FAMILY, &format!("room={room}"));
        simulation.step(1).unwrap();
        let names =
            ["id", "parent", "order", "paid", "bias", "heard", "weights_0_0", "weights_31_7"];
        let all = rows(&mut simulation, names);
        for &[id, parent, order, paid, bias, heard, first, last] in &all {
            let (founder, is_child) = if parent < 0.0 { (id, 0.0) } else { (parent, 1.0) };
            assert_eq!(
                [first, last, bias],
                [1000.0 * founder, first + 255.0 + 0.5 * is_child, 3.0 + is_child]
            );
            assert_eq!(paid, all.iter().filter(|other| other[1] == id).count() as f64);
            assert!(order <= founder % 4.0 && (order > 0.0) == (parent >= 0.0));
            assert_eq!(heard, if founder == 99.0 { 98_001.0 } else { 99_001.0 });
        }
        let census = simulation.census().unwrap();
        assert_eq!(
            (census.population, census.births + census.refused_births),
            (room.min(230), 150)
        );
        assert_eq!(census.deaths, [("age".into(), 0), ("luck".into(), 20), ("erased".into(), 0)]);
        let mean = 3.0 + census.births as f64 / f64::from(census.population);
        assert!((census.gene_mean("bias").unwrap() - mean).abs() < 1e-4);
    }
}

#[test]
fn meet_sees_a_wide_array_as_it_was_before_anyone_acted() {
    let text = "//! @space(10, 10) @founders(600) @reach(1)
        struct Agent { position: vec2f, seen: f32, notes: array<f32, 20> }
        struct Senses { most: f32 }
        fn found() -> Agent { var me: Agent; me.position = random_position(); return me; }
        fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
            senses.most = max(senses.most, other.notes[3]);
        }
        fn act(me: ptr<function, Agent>, senses: Senses) {
            me.seen = senses.most;
            me.notes[3] += 1.0;
        }";
    let mut simulation = start(text, "");
    simulation.step(2).unwrap();
    assert_eq!(rows(&mut simulation, ["seen", "notes_3"]), [[1.0, 2.0]; 600]);
}

#[test]
fn lattices_share_out_what_there_is_and_measures_add_it_up() {
    let text = "//! @space(8, 4) @wrap @founders(5000) @cell(1)
        struct Agent { position: vec2f, fed: f32, saw: f32 }
        struct Cell {
            food: f32,
            /// @diffuse(0.5) @decay(0.25)
            scent: f32,
            ticks: f32,
        }
        fn found() -> Agent { return Agent(vec2f(f32(id() % 2) + 0.5, 0.5), 0.0, 0.0); }
        fn found_cell(position: vec2f) -> Cell { return Cell(select(625.0, 5000.0, position.x > 1.0), 0.0, 0.0); }
        fn update_cell(cell: ptr<function, Cell>) { cell.ticks += 1.0; }
        fn act(me: ptr<function, Agent>) {
            me.saw = sample(me.position + vec2f(-8.0, 40.0)).food;
            take_food(me.position, 1.0);
            deposit_scent(me.position, 0.5);
        }
        fn settle(me: ptr<function, Agent>, outcome: Outcome) { me.fed += outcome.taken.food; }
        /// @sum
        fn scent(cell: Cell) -> f32 { return cell.scent; }
        /// @mean
        fn ticks(cell: Cell, position: vec2f) -> vec2f { return cell.ticks * position; }
        /// @count
        fn full(me: Agent) -> bool { return me.fed == 1.0; }
        /// @derived
        fn share(all: Measures) -> f32 { return all.full / all.population; }";
    let mut simulation = start(text, "");
    simulation.step(1).unwrap();
    assert_eq!(rows(&mut simulation, ["fed", "saw"])[..2], [[0.25, 625.0], [1.0, 5000.0]]);
    let lattice = simulation.resource("lattice").unwrap();
    assert_eq!(lattice.field("food").unwrap()[..3], [0.0, 2500.0, 5000.0]);
    assert_eq!(lattice.field("scent").unwrap()[7], 1250.0 * 0.125 * 0.75);
    let expected =
        [("scent", 1875.0), ("ticks_x", 4.0), ("ticks_y", 2.0), ("full", 2500.0), ("share", 0.5)];
    assert_eq!(
        simulation.census().unwrap().measures,
        expected.map(|(name, n)| (name.into(), Some(n)))
    );
}

#[test]
fn parameters_of_every_kind_reach_the_rules_and_a_users_names_hide_ours() {
    let text = "//! @space(9, 9) @founders(2 * HALF)
        const HALF = 2;
        const PI = 3.0;
        struct Side {
            /// @default(1, 2, 3)
            gains: array<f32, 3>,
        }
        struct Params {
            /// @default(true)
            on: bool,
            /// @default(-3)
            shift: i32,
            /// @default(0.5, 1 / 4)
            wind: vec2f,
            left: Side,
            right: Side,
            /// @default(random) @range(2, 3)
            table: array<array<f32, 2>, 2>,
        }
        struct Agent { position: vec2f, a: f32, b: f32, c: f32 }
        fn random() -> f32 { return PI; }
        fn step(grid: f32) -> f32 { let teem_out_of_rounds = grid; return teem_out_of_rounds; }
        fn found() -> Agent { return Agent(random_position(), 0, 0, 0); }
        fn act(me: ptr<function, Agent>) {
            let side = params.right;
            me.a = select(0.0, f32(params.shift) + params.wind.y, params.on);
            me.b = side.gains[id() % 3] + 10.0 * params.left.gains[1] + step(random());
            me.c = params.table[1][id() % 2];
        }";
    let mut simulation = start(text, "right.gains=[4,5,6]");
    let mut next = |key: &str, value: &str| {
        simulation.set(key, value).unwrap().step(1).unwrap();
        rows(&mut simulation, ["a", "b", "c"])[1]
    };
    let [a, b, drawn] = next("shift", "-5");
    assert!([a, b] == [-4.75, 28.0] && (2.0..=3.0).contains(&drawn));
    assert_eq!(next("seed", "99")[2], drawn);
    assert_eq!(next("on", "false")[0], 0.0);
    assert_eq!(next("table", "[[2, 2], [2, 2.5]]")[2], 2.5);
    assert!(
        simulation.set("table", "[2, 2]").unwrap_err().to_string().contains("2 lists of 2 numbers")
    );
}

#[test]
fn an_edit_keeps_the_fields_that_remain_and_founds_the_new() {
    let mut simulation = start(FAMILY, "");
    simulation.step(2).unwrap();
    let before = rows(&mut simulation, ["id", "parent", "paid", "weights_3_3"]);
    let edited = FAMILY
        .replace("heard: f32,", "fresh: i32, heard: f32,")
        .replace("me.bias = 3.0;", "me.fresh = -7;");
    let edited = edited.replace("@deaths(age, luck)", "@deaths(luck)");
    let rules = |text: &str| crate::scenario::Change::Rules(text.into(), Vec::new());
    simulation.change(rules(&edited), None, None).wait().unwrap();
    assert_eq!(rows(&mut simulation, ["id", "parent", "paid", "weights_3_3"]), before);
    assert_eq!(simulation.field("fresh"), vec![-7.0; 230]);
    let census = simulation.census().unwrap();
    assert_eq!((census.step, &census.deaths[0]), (2, &("luck".into(), 20)));
    let wider = rules(&FAMILY.replace("@space(9, 9)", "@space(9, 20)"));
    assert!(
        simulation
            .change(wider, None, None)
            .wait()
            .unwrap_err()
            .to_string()
            .contains("change the space")
    );
}

#[test]
fn a_copy_of_each_built_in_file_and_the_starter_run_as_a_users_do() {
    for world in crate::worlds::WORLDS {
        let is_tested = crate::testing::world_names().contains(&world.name);
        let Some(text) = world.text().filter(|_| is_tested) else { continue };
        let settings = if world.name == "schelling" { "wanted=3" } else { "" };
        let mut own = crate::testing::start(world.name, &format!("population=500 {settings}"));
        let mut copy = start(text, "population=500");
        [&mut own, &mut copy].into_iter().for_each(|simulation| simulation.step(5).unwrap());
        assert_eq!(rows(&mut own, ["x", "y"]), rows(&mut copy, ["x", "y"]), "{}", world.name);
        assert_eq!(own.census().unwrap().measures, copy.census().unwrap().measures);
    }
    let mut starter = start(crate::gpu::shader_file("world_file/starter").unwrap().1, "");
    starter.step(5).unwrap();
    assert_eq!(
        (starter.census().unwrap().population, starter.scenario().warnings().len()),
        (3000, 0)
    );
}

#[test]
fn the_gallery_is_short() {
    let limits = [
        ("life", 15),
        ("prisoners", 25),
        ("gray-scott", 22),
        ("schelling", 30),
        ("contagion", 30),
        ("hubs", 25),
        ("voters", 35),
        ("wealth", 18),
        ("sugarscape", 55),
        ("evacuation", 45),
        ("fireflies", 25),
        ("protocells", 35),
        ("vicsek", 30),
        ("epidemic", 45),
        ("slime", 45),
        ("particle-life", 45),
        ("wolf-sheep", 70),
        ("brains", 150),
        ("bodies", 150),
    ];
    for (name, most) in limits {
        let text = crate::gpu::shader_file(&format!("worlds/{name}")).unwrap().1;
        let rules = text.split("// The rest only draws").next().unwrap();
        let code =
            rules.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
        assert!(code.clone().count() <= most, "{name} has {} lines", code.count());
        assert!(text.lines().all(|line| line.chars().count() <= 100), "{name}");
    }
}

/// A party leaves only what `settle` is seen to read, however it comes by the agent.
#[test]
fn settle_reads_any_field_of_a_prize_by_any_way() {
    let text = "//! @space(3, 3) @founders(40) @reach(3)
        struct Agent { position: vec2f, a: u32, b: u32, c: u32, d: u32, sum: u32 }
        alias Other = Agent;
        fn found() -> Agent { return Agent(random_position(), 1, 20, 300, 4000, 0); }
        fn meet(me: Agent, other: Agent, offset: vec2f) { claim(-length(offset)); }
        fn act(me: ptr<function, Agent>) {}
        fn b_of(other: Other) -> u32 { return other.b; }
        fn c_of(outcome: Outcome) -> u32 { let prize = outcome.prize; return prize.c; }
        fn same(other: Agent) -> Agent { return other; }
        fn settle(me: ptr<function, Agent>, outcome: Outcome) { var copy = Outcome(); BODY }";
    for (body, sum) in [
        ("me.sum = outcome.prize.a + b_of(outcome.prize) + c_of(outcome);", 321.0),
        ("me.sum = same(outcome.prize).d;", 4000.0),
        ("copy = outcome; me.sum = copy.prize.d;", 4000.0),
    ] {
        let mut simulation = start(&text.replace("BODY", body), "");
        simulation.step(1).unwrap();
        let sums = simulation.field("sum");
        assert!(sums.contains(&sum) && sums.iter().all(|it| [0.0, sum].contains(it)), "{body}");
    }
}
