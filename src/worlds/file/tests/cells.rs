//! Cells of every type, their neighbours and edges, and worlds that have nothing else.

use std::collections::HashSet;

use glam::{IVec3, Vec2};

use super::{scenario, start};
use crate::gpu::{Footprint, KernelConfig, Shader};
use crate::platform::Wait;
use crate::scenario::{Change, Scenario, Touch};
use crate::simulation::{Simulation, Snapshot};
use crate::table::Table;
use crate::testing::{self, assert_close, gpu};

fn lattice(simulation: &mut Simulation, name: &str) -> Vec<f64> {
    simulation.memory().check_canaries().wait().unwrap();
    simulation.resource("lattice").unwrap().field(name).unwrap()
}

fn measure(simulation: &mut Simulation, name: &str) -> f64 {
    let measures = simulation.census().unwrap().measures;
    measures.iter().find(|(known, _)| known == name).expect(name).1.unwrap()
}

/// The serial version of `neighbour`.
struct Board<'a> {
    size: IVec3,
    edges: [&'a str; 3],
    outside: f64,
    values: Vec<f64>,
}

impl Board<'_> {
    fn torus(width: i32, height: i32, values: Vec<f64>) -> Self {
        Self { size: IVec3::new(width, height, 1), edges: ["wrap"; 3], outside: 0.0, values }
    }

    fn at(&self, place: IVec3) -> f64 {
        let mut inside = place;
        for axis in 0..3 {
            let (along, count) = (place[axis], self.size[axis]);
            let doubled = along.rem_euclid(2 * count);
            inside[axis] = match self.edges[axis] {
                "wrap" => along.rem_euclid(count),
                "mirror" => doubled.min(2 * count - 1 - doubled),
                _ if (0..count).contains(&along) => along,
                _ => return self.outside,
            };
        }
        self.values[(inside.x + self.size.x * (inside.y + self.size.y * inside.z)) as usize]
    }

    fn step(&mut self, rule: impl Fn(&Self, IVec3) -> f64) {
        let place =
            |i: i32| IVec3::new(i, i / self.size.x, i / self.size.x / self.size.y) % self.size;
        self.values = (0..self.size.element_product()).map(|i| rule(self, place(i))).collect();
    }
}

fn square(radius: i32) -> impl Iterator<Item = IVec3> {
    (-radius..=radius).flat_map(move |y| (-radius..=radius).map(move |x| IVec3::new(x, y, 0)))
}

/// Each cell of a 5 by 5 square, and one far cell, counts in a way of its own.
const MIXER: &str = "//! @space(width, height) @cell(1) @cell_edges(along_x, along_y)
struct Params {
    /// @default(1) @range(1, 99999)
    width: u32,
    /// @default(1) @range(1, 99999)
    height: u32,
    /// @default(wrap) @choices(wrap, mirror, fixed)
    along_x: u32,
    /// @default(wrap) @choices(wrap, mirror, fixed)
    along_y: u32,
    /// @default(-70, 3) @range(-999, 999)
    far: vec2i,
}
struct Cell {
    /// @range(0, STATES - 1) @outside(1)
    value: u32,
}
fn found_cell() -> Cell { return Cell(random_below(STATES)); }
fn update_cell(cell: ptr<function, Cell>) {
    var mixed = cell.value + 7u * neighbour(params.far).value;
    for (var y = -2; y <= LAST; y++) {
        for (var x = -2; x < 3; x += 1) {
            if x == 0 && y == 0 { continue; }
            mixed = (3u * mixed + neighbour(vec2i(x, y)).value) % 1009u;
        }
    }
    cell.value = mixed % STATES;
}";

fn assert_mixes(states: u32, last_row: &str, [width, height]: [i32; 2], [x, y]: [&str; 2]) {
    let text = format!("{}\nconst STATES = {states}u;", MIXER.replace("LAST", last_row));
    let settings = format!("width={width} height={height} along_x={x} along_y={y}");
    let mut simulation = start(&text, &settings);
    let values = lattice(&mut simulation, "value");
    let mut board =
        Board { edges: [x, y, "wrap"], outside: 1.0, ..Board::torus(width, height, values) };
    let steps = if width * height < 9999 { 2 } else { 1 };
    for _ in 0..steps {
        board.step(|board, place| {
            let first = board.at(place) + 7.0 * board.at(place + IVec3::new(-70, 3, 0));
            let others = square(2).filter(|offset| *offset != IVec3::ZERO);
            let mixed =
                others.fold(first as u32, |sum, it| (3 * sum + board.at(place + it) as u32) % 1009);
            f64::from(mixed % states)
        });
    }
    simulation.step(steps).unwrap();
    assert!(lattice(&mut simulation, "value") == board.values, "{states} states, {settings}");
    let mean = board.values.iter().sum::<f64>() / board.values.len() as f64;
    assert!((measure(&mut simulation, "mean_value") - mean).abs() < 1e-5, "{settings}");
}

#[test]
fn neighbours_match_the_cpu_at_every_edge_however_the_cells_are_stored() {
    let edges = [["wrap", "mirror"], ["mirror", "fixed"], ["fixed", "wrap"]];
    // A bound that is no plain number keeps the loop a loop.
    for (states, last_row) in [(2, "2"), (4, "1 + 1"), (13, "2"), (99, "2")] {
        for size in [[1, 1], [2, 7], [31, 2], [32, 5], [33, 3], [34, 1], [101, 6]] {
            edges.into_iter().for_each(|edges| assert_mixes(states, last_row, size, edges));
        }
    }
}

#[test]
fn a_thread_of_a_large_packed_lattice_takes_several_rows() {
    assert_mixes(13, "2", [9, 32_771], ["wrap", "mirror"]);
}

#[test]
fn a_box_has_26_cells_around_and_the_first_six_share_a_face() {
    for range in ["@range(0, 15)", ""] {
        let text = format!(
            "//! @space(11, 4, 3) @cell(1) @cell_edges(wrap, fixed, mirror)
            struct Cell {{
                /// {range}
                value: u32 }}
            fn found_cell() -> Cell {{ return Cell(random_below(16u)); }}
            fn update_cell(cell: ptr<function, Cell>) {{
                var sum = 0u;
                for (var i = 0u; i < 26u; i++) {{ sum += select(1u, 4u, i < 6u) * neighbour(AROUND[i]).value; }}
                cell.value = sum % 13u;
            }}"
        );
        let mut simulation = start(&text, "");
        let (size, values) = (IVec3::new(11, 4, 3), lattice(&mut simulation, "value"));
        let mut board = Board { size, edges: ["wrap", "fixed", "mirror"], outside: 0.0, values };
        board.step(|board, place| {
            let cube = (-1..=1).flat_map(|z| square(1).map(move |it| it.with_z(z)));
            let weighted = |it: IVec3| {
                [0.0, 4.0, 1.0, 1.0][it.length_squared() as usize] * board.at(place + it)
            };
            cube.map(weighted).sum::<f64>() % 13.0
        });
        simulation.step(1).unwrap();
        assert_eq!(lattice(&mut simulation, "value"), board.values);
        simulation.render(16, 16).unwrap();
    }
}

#[test]
fn life_and_the_prisoners_follow_their_published_rules() {
    let mut life = testing::start("life", "width=75 height=40");
    let mut board = Board::torus(75, 40, lattice(&mut life, "alive"));
    for _ in 0..20 {
        board.step(|board, place| {
            let with_itself: f64 = square(1).map(|offset| board.at(place + offset)).sum();
            (with_itself == 3.0 || with_itself - board.at(place) == 3.0).into()
        });
    }
    life.step(20).unwrap();
    assert_eq!(lattice(&mut life, "alive"), board.values);
    assert_eq!(measure(&mut life, "cells_alive"), board.values.iter().sum::<f64>());

    let mut prisoners = testing::start("prisoners", "width=35");
    let mut board = Board::torus(35, 35, lattice(&mut prisoners, "defects"));
    for _ in 0..5 {
        board.step(|board, place| {
            let score = |at: &IVec3| {
                let partners: f64 = square(1).map(|offset| 1.0 - board.at(at + offset)).sum();
                partners * if board.at(*at) == 1.0 { 1.85 } else { 1.0 }
            };
            let around = square(1).map(|offset| place + offset);
            board.at(around.max_by(|a, b| score(a).total_cmp(&score(b))).unwrap())
        });
    }
    prisoners.step(5).unwrap();
    assert_eq!(lattice(&mut prisoners, "defects"), board.values);
}

#[test]
fn heat_flows_in_from_a_fixed_edge_and_round_a_wrapped_one() {
    let text = "//! @space(6, 4) @cell(1) @cell_edges(fixed, wrap)
        struct Cell {
            /// @diffuse(0.5) @outside(8)
            heat: f32 }
        fn found_cell() -> Cell { return Cell(random()); }";
    let mut simulation = start(text, "");
    let values = lattice(&mut simulation, "heat");
    let mut board =
        Board { edges: ["fixed", "wrap", "wrap"], outside: 8.0, ..Board::torus(6, 4, values) };
    board.step(|board, place| {
        let sides = square(1).filter(|offset| offset.length_squared() == 1);
        board.at(place) / 2.0 + sides.map(|offset| board.at(place + offset) / 8.0).sum::<f64>()
    });
    simulation.step(1).unwrap();
    let floats = |all: &[f64]| Vec::from_iter(all.iter().map(|value| *value as f32));
    assert_close(&floats(&lattice(&mut simulation, "heat")), &floats(&board.values), 1e-5);
}

const FOREST: &str = "//! @space(45, 30) @cell(1)
struct Cell {
    /// @choices(bare, tree, fire)
    cover: u32,
    wet: bool,
    /*more*/
}
fn found_cell() -> Cell { var cell: Cell; cell.cover = random_below(3u); cell.wet = chance(0.2); return cell; }
fn update_cell(cell: ptr<function, Cell>, position: vec2f) {
    if chance(0.3) { cell.cover = neighbour(AROUND[random_below(4u)]).cover; }
    /*rule*/
}";

#[test]
fn packing_changes_no_result_and_the_census_counts_each_choice_and_switch() {
    let wider = FOREST.replace("/*more*/", "depth: i32,").replace("/*rule*/", "cell.depth -= 2;");
    let [mut packed, mut whole] = [FOREST, &wider].map(|text| start(text, ""));
    assert!(2 * packed.population("lattice").words(0).bytes() < 45 * 30 * 2);
    for simulation in [&mut packed, &mut whole] {
        simulation.step(6).unwrap();
        let (cover, wet) = (lattice(simulation, "cover"), lattice(simulation, "wet"));
        for (choice, name) in (0..).zip(["bare", "tree", "fire"]) {
            let count = cover.iter().filter(|cover| **cover == f64::from(choice)).count();
            assert_eq!(measure(simulation, &format!("cells_cover_{name}")), count as f64);
        }
        assert_eq!(measure(simulation, "cells_wet"), wet.iter().sum::<f64>());
    }
    assert_eq!(lattice(&mut packed, "cover"), lattice(&mut whole, "cover"));
    assert_eq!(measure(&mut whole, "mean_depth"), -12.0);
    let columns = packed.census().unwrap().cells().into_iter().map(|(name, _)| name);
    let expected =
        "step population lattice cells_cover_bare cells_cover_tree cells_cover_fire cells_wet";
    assert_eq!(columns.collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn cells_alone_are_the_population_and_take_no_agents() {
    let text = format!(
        "{FOREST}\n/// @derived\nfn all_cells(all: Measures) -> f32 {{ return all.population; }}"
    );
    for (settings, size) in
        [("", [45, 30, 1]), ("population=5400", [90, 60, 1]), ("population=150", [15, 10, 1])]
    {
        let mut simulation = start(&text, settings);
        let (census, cells) = (simulation.census().unwrap(), size[0] * size[1]);
        assert_eq!(simulation.resource("lattice").unwrap().lattice_size(), Some(size));
        assert_eq!((census.population, census.species.len()), (cells, 0));
        assert_eq!(measure(&mut simulation, "all_cells"), f64::from(cells));
        assert!(simulation.agents().unwrap().is_empty());
        let refusal = simulation.add_agents(&Table::new().with("x", vec![1.0])).unwrap_err();
        assert!(refusal.to_string().contains("no agents"), "{refusal}");
    }
    assert_eq!(scenario(FOREST, "").unwrap().base_population().unwrap(), 1350);
}

fn paint(simulation: &mut Simulation, tool: &str, at: [f32; 3], value: &str) -> crate::Result<()> {
    let (radius, at, value) = (at[2], Vec2::from_slice(&at), Some(value.to_owned()));
    let touch = Touch { tool: tool.to_owned(), at, radius, choice: 0, value, seed: 0 };
    simulation.change(Change::Touch(touch), None, None).wait()
}

#[test]
fn a_brush_gives_its_value_to_the_cells_under_it_and_to_no_others() {
    for more in ["", "depth: i32,"] {
        let mut simulation = start(&FOREST.replace("/*more*/", more), "");
        let (mut cover, wet) = (lattice(&mut simulation, "cover"), lattice(&mut simulation, "wet"));
        paint(&mut simulation, "paint_cover", [44.5, 3.5, 1.2], "fire").unwrap();
        paint(&mut simulation, "paint_cover", [8.1, 0.9, 0.0], "tree").unwrap();
        [2 * 45 + 44, 3 * 45 + 43, 3 * 45 + 44, 4 * 45 + 44]
            .into_iter()
            .for_each(|cell| cover[cell] = 2.0);
        cover[8] = 1.0;
        assert_eq!(
            (lattice(&mut simulation, "cover"), lattice(&mut simulation, "wet")),
            (cover, wet)
        );
        let refusal = paint(&mut simulation, "paint_cover", [1.0; 3], "ash").unwrap_err();
        assert!(refusal.to_string().contains("one of bare, tree, fire"), "{refusal}");
    }
}

#[test]
fn cells_survive_a_snapshot_and_a_reload_that_unpacks_them() {
    let mut simulation = start(FOREST, "");
    simulation.step(3).unwrap();
    let bytes = simulation.snapshot().unwrap().to_bytes().unwrap();
    let mut copy = Simulation::restore(gpu(), &Snapshot::from_bytes(&bytes).unwrap()).unwrap();
    [&mut simulation, &mut copy].into_iter().for_each(|it| it.step(3).unwrap());
    assert_eq!(simulation.state_hash().unwrap(), copy.state_hash().unwrap());
    let flipped = (lattice(&mut copy, "wet")[45 * 30 - 1] == 0.0).to_string();
    paint(&mut copy, "paint_wet", [44.5, 29.5, 0.0], &flipped).unwrap();
    assert_ne!(simulation.state_hash().unwrap(), copy.state_hash().unwrap());

    let trees = measure(&mut simulation, "cells_cover_tree");
    let edited =
        FOREST.replace("/*more*/", "heat: f32,").replace("bare, tree, fire", "tree, fire, bare");
    simulation.change(Change::Rules(edited.into(), Vec::new()), None, None).wait().unwrap();
    assert_eq!(measure(&mut simulation, "cells_cover_tree"), trees);
    let peopled = format!(
        "{FOREST}\n//! @founders(1)\nstruct Agent {{ position: vec2f }}
        fn found() -> Agent {{ return Agent(); }} fn act() {{}}"
    );
    let refusal = simulation.change(Change::Rules(peopled.into(), Vec::new()), None, None).wait();
    assert!(refusal.unwrap_err().to_string().contains("add or remove the agents"));
}

#[test]
fn packed_lattices_of_different_sizes_share_a_batch_and_its_snapshots() {
    let sizes = ["width=40 height=9", "width=9 height=40", "width=70 height=3", "width=5 height=5"];
    let scenarios = sizes.map(|size| testing::scenario("life", size));
    let mut ensemble = crate::Ensemble::new(gpu(), &scenarios).unwrap();
    ensemble.step(4).unwrap();
    for (replicate, scenario) in scenarios.iter().enumerate() {
        let mut alone = Simulation::new(gpu(), scenario).unwrap();
        alone.step(4).unwrap();
        let mut copy = ensemble.simulation(replicate).unwrap();
        assert_eq!(lattice(&mut copy, "alive"), lattice(&mut alone, "alive"));
    }
}

#[test]
fn a_fault_names_the_lowest_cell_and_never_one_past_the_end_of_a_row() {
    for more in ["", "depth: i32,"] {
        for (wrong, words) in [
            ("cell.cover = 3u;", "sets `cover` to none of its choices, for cell 102, in step 2"),
            (
                "while position.x > 0.0 { cell.wet = !cell.wet; }",
                "budget of rounds, for cell 102, in step 2",
            ),
        ] {
            let rule = format!(
                "if position.x > 45.0 || (step_number() == 2u && all(position > vec2f(12.0, 2.0))) {{ {wrong} }}"
            );
            let mut simulation =
                start(&FOREST.replace("/*more*/", more).replace("/*rule*/", &rule), "");
            let error = simulation.step(3).unwrap_err().to_string();
            assert!(error.ends_with(words), "{error}");
        }
    }
}

#[test]
fn agents_read_cells_of_every_type_beside_those_that_they_change() {
    let text = "//! @space(8, 2) @cell(1) @founders(8)
        struct Agent { position: vec2f, seen: i32, eaten: f32 }
        struct Cell { wall: bool, grass: f32, height: i32 }
        fn found_cell(position: vec2f) -> Cell { return Cell(position.x > 4.0, 1.0, -i32(position.x)); }
        fn found() -> Agent { return Agent(vec2f(f32(id()) + 0.5, 0.5), 0, 0.0); }
        fn act(me: ptr<function, Agent>) {
            me.seen = sample(me.position).height;
            if !sample(me.position).wall { take_grass(me.position, 0.25); }
        }
        fn settle(me: ptr<function, Agent>, outcome: Outcome) { me.eaten += outcome.taken.grass; }";
    let mut simulation = start(text, "");
    simulation.step(2).unwrap();
    let expected = (0..8).map(|x| [f64::from(-x), if x < 4 { 0.5 } else { 0.0 }]);
    assert_eq!(super::rows(&mut simulation, ["seen", "eaten"]), Vec::from_iter(expected));
    assert_eq!(lattice(&mut simulation, "grass")[2..6], [0.5, 0.5, 1.0, 1.0]);
    assert_eq!(simulation.census().unwrap().measures, [("cells_wall".to_owned(), Some(8.0))]);
    simulation.render(16, 16).unwrap();
}

#[test]
fn a_large_lattice_spans_buffers_that_every_adapter_binds() {
    let text = "//! @space(4000, 3200) @cell(1) @founders(1000)
        struct Agent { position: vec2f, wealth: f32 }
        struct Cell { sugar: f32, full: f32, owner: u32 }
        fn found() -> Agent { return Agent(random_position(), 0.0); }
        fn act(me: ptr<function, Agent>) { take_sugar(me.position, sample(me.position).full); }
        fn settle(me: ptr<function, Agent>, outcome: Outcome) { me.wealth += outcome.taken.sugar; }
        fn update_cell(cell: ptr<function, Cell>) { cell.full = neighbour(AROUND[0]).sugar; }";
    let blueprint = scenario(text, "").unwrap().blueprint().unwrap();
    assert!(Footprint::of(&blueprint.buffers().unwrap()).largest <= 128 << 20);
    for program in blueprint.programs() {
        let shader = Shader::assemble(&program, KernelConfig::default()).unwrap();
        assert!(shader.storage_buffers() <= 9, "{}", shader.path);
    }
}

#[test]
fn near_cells_are_crisp_and_far_ones_do_not_become_noise() {
    let greys = |side: u32, pattern: &str| {
        let text = format!(
            "//! @space({side}, {side}) @cell(1)
            struct Cell {{ on: bool }}
            fn found_cell(at: vec2f) -> Cell {{ return Cell({pattern}); }}
            fn ground(at: vec2f) -> vec3f {{ return vec3f(f32(sample(at).on)); }}"
        );
        let image = start(&text, "").render(64, 64).unwrap();
        HashSet::<u8>::from_iter(image.rgba.chunks(4).map(|pixel| pixel[0]))
    };
    assert_eq!(greys(8, "chance(0.5)"), HashSet::from([0, 255]));
    // Half of the light is 188.
    for (side, pattern, spread) in [
        (700, "chance(0.5)", 36),
        (512, "fract(0.5 * (at.x + at.y)) > 0.25", 2),
        (2048, "fract(0.5 * at.x) > 0.5", 36),
    ] {
        let found = greys(side, pattern);
        assert!(found.iter().all(|grey| grey.abs_diff(188) <= spread), "{side}: {found:?}");
    }
}

#[test]
fn mistakes_with_cells_are_explained() {
    for (old, new, words) in [
        ("@cell(1)", "@cell(1) @founders(5)", "this is for agents"),
        ("fn found_cell", "fn act() {} fn found_cell", "this is for agents"),
        ("@cell(1)", "@cell(1) @cell_edges(wrap, fixd)", "did you mean `fixed`?"),
        ("@cell(1)", "@cell(1) @cell_edges(wrap, wrap, wrap)", "one for each axis"),
        ("fire)", "fire) @outside(fire)", "this needs //! @cell_edges(fixed)"),
        ("fire)", "fire) @outside(ash)", "one of: bare, tree, fire"),
        ("fire)", "fire) @decay(0.1)", "`@decay` is for an f32"),
        ("/*more*/", "wind: vec2f", "an f32, u32, i32 or bool"),
        ("/*more*/", "/// @outside(-1)\ncount: u32", "`count` cannot hold -1"),
        ("chance(0.2)", "neighbour(vec2i(1, 0)).wet", "it is for: update_cell"),
        ("/*rule*/", "deposit_wet(position, 1.0);", "only a lattice of f32"),
        ("/*rule*/", "wet = true;", "`cell.wet`"),
    ] {
        let error = Scenario::from_wgsl(&FOREST.replace(old, new)).unwrap_err().to_string();
        assert!(error.starts_with("world.wgsl:") && error.contains(words), "{new}: {error}");
    }
}
