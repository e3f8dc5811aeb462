//! Lattices of distances, against Dijkstra's algorithm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;
use rand_mt::Mt;

use super::{rows, scenario, start};
use crate::engine::paths::NO_PATH;
use crate::maps::Map;
use crate::platform::Wait;
use crate::scenario::Scenario;
use crate::simulation::{Ensemble, Simulation};
use crate::testing::gpu;

/// Walkers who go to the nearest of a few goals, among random walls.
const RUBBLE: &str = "//! @space(width, height) @edges(edges) @cell(1) @founders(count)
    struct Params {
        /// @default(45) @range(1, 999)
        width: f32,
        /// @default(30) @range(1, 999)
        height: f32,
        /// @default(0) @range(0, 999)
        count: u32,
        /// @default(0.4)
        rubble: f32,
        /// @default(walls) @choices(walls, wrap)
        edges: u32,
    }
    struct Agent { position: vec2f, bumps: u32 }
    struct Cell {
        wall: bool,
        goal: f32,
        /// @distance(goal, wall)
        way: f32,
        /// @distance(goal)
        flight: f32,
    }
    fn found_cell(position: vec2f) -> Cell {
        let is_corner = all(position < vec2f(1.0));
        return Cell(chance(params.rubble) && !is_corner, f32(chance(0.001) || is_corner), 0.0, 0.0);
    }
    fn found() -> Agent {
        var position = random_position();
        while sample(position).way == NO_PATH { position = random_position(); }
        return Agent(position, 0);
    }
    fn act(me: ptr<function, Agent>) {
        me.position += 0.4 * towards_way(me.position);
        me.bumps += u32(sample(me.position).wall);
    }
    /// @max
    fn farthest(me: Agent) -> f32 { return sample(me.position).way; }";

fn dijkstra(size: IVec2, goals: &[f64], walls: &[f64], wraps: bool) -> Vec<f64> {
    let free = |place: IVec2| {
        let inside = place.rem_euclid(size);
        let cell = (inside.y * size.x + inside.x) as usize;
        ((wraps || inside == place) && walls[cell] == 0.0).then_some(cell)
    };
    let mut lengths = vec![NO_PATH; goals.len()];
    let starts = (0..goals.len()).filter(|cell| goals[*cell] != 0.0 && walls[*cell] == 0.0);
    // Floats that are not negative have the order of their bits.
    let mut waiting: BinaryHeap<_> = starts.map(|cell| Reverse((0u64, cell))).collect();
    while let Some(Reverse((bits, cell))) = waiting.pop() {
        if lengths[cell] != NO_PATH {
            continue;
        }
        lengths[cell] = f64::from_bits(bits);
        let place = IVec2::new(cell as i32 % size.x, cell as i32 / size.x);
        for step in (0..9).map(|it| IVec2::new(it % 3 - 1, it / 3 - 1)) {
            let has_way = free(place + step * IVec2::X).or(free(place + step * IVec2::Y)).is_some();
            let next = free(place + step).filter(|_| has_way);
            let length = lengths[cell] + step.as_dvec2().length();
            waiting.extend(next.map(|next| Reverse((length.to_bits(), next))));
        }
    }
    lengths
}

/// Returns the longest path.
#[track_caller]
fn assert_shortest(simulation: &mut Simulation, wraps: bool) -> f64 {
    let size = simulation.population("lattice").lattice_size.unwrap().truncate().as_ivec2();
    let cells = simulation.resource("lattice").unwrap();
    let [goals, walls, ways, flights] =
        ["goal", "wall", "way", "flight"].map(|name| cells.field(name).unwrap());
    for (found, walls) in [(&ways, walls), (&flights, vec![0.0; goals.len()])] {
        for (cell, (a, b)) in found.iter().zip(dijkstra(size, &goals, &walls, wraps)).enumerate() {
            assert!((a - b).abs() <= 3e-7 * b, "cell {cell} of {size}: {a}, not {b}");
        }
    }
    simulation.memory().check_canaries().wait().unwrap();
    ways.into_iter().filter(|way| *way < NO_PATH).fold(0.0, f64::max)
}

/// Its corridors are a cell wide, and there is one way between any two places. 1 is a wall.
fn maze(side: i32) -> Vec<f64> {
    let (mut random, mut trail) = (Mt::new(1), vec![IVec2::ZERO]);
    let (mut walls, cell) =
        (vec![1.0; (side * side) as usize], |it: IVec2| (it.y * side + it.x) as usize);
    walls[0] = 0.0;
    while let Some(&here) = trail.last() {
        let is_new = |it: &IVec2| {
            it.min_element() >= 0 && it.max_element() < side && walls[cell(*it)] == 1.0
        };
        let around = [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|way| here + 2 * way);
        let new: Vec<_> = around.into_iter().filter(is_new).collect();
        match new.get(random.next_u32() as usize % new.len().max(1)) {
            Some(&next) => {
                (walls[cell(next)], walls[cell((here + next) / 2)]) = (0.0, 0.0);
                trail.push(next);
            }
            None => _ = trail.pop(),
        }
    }
    walls
}

#[test]
fn distances_are_the_shortest_at_any_size_and_across_an_edge_that_wraps() {
    for (width, height) in [(1, 1), (2, 9), (8, 8), (17, 7), (45, 30), (130, 97)] {
        for edges in ["walls", "wrap"] {
            let mut simulation =
                start(RUBBLE, &format!("width={width} height={height} edges={edges}"));
            assert_shortest(&mut simulation, edges == "wrap");
        }
    }
}

#[test]
fn distances_follow_a_maze_from_a_map_at_the_start_and_later() {
    let mut goals = vec![0.0; 101 * 101];
    goals[0] = 1.0;
    let [walls, goals] = [maze(101), goals].map(|it| Map::from_values(&[101, 101], &it).unwrap());
    let mut scenario = scenario(RUBBLE, "width=101 height=101 count=200").unwrap();
    let mut later = Simulation::new(gpu(), &scenario).unwrap();
    later.step(3).unwrap();
    later.set_lattice("wall", &walls).unwrap();
    later.set_lattice("goal", &goals).unwrap();
    assert!(assert_shortest(&mut later, false) > 1500.0);
    let refusal = later.set_lattice("way", &goals).unwrap_err().to_string();
    assert!(refusal.contains("`way` is a `@distance`"), "{refusal}");

    scenario.set_lattice("wall", &walls).unwrap().set_lattice("goal", &goals).unwrap();
    let mut simulation = Simulation::new(gpu(), &scenario).unwrap();
    assert!(assert_shortest(&mut simulation, false) > 1500.0);
    assert!(simulation.census().unwrap().measures[0].1 < Some(NO_PATH));
}

#[test]
fn walkers_who_go_towards_a_goal_reach_it_and_enter_no_wall() {
    for edges in ["walls", "wrap"] {
        let mut simulation = start(RUBBLE, &format!("count=300 rubble=0.3 edges={edges}"));
        let farthest = simulation.census().unwrap().measures[0].1.unwrap();
        simulation.step((1.5 * farthest / 0.4) as u64).unwrap();
        assert!(farthest > 10.0 && simulation.census().unwrap().measures[0].1 == Some(0.0));
        assert_eq!(rows(&mut simulation, ["bumps"]), [[0.0]; 300]);
    }
}

#[test]
fn distances_follow_a_brush_and_new_rules_alone_and_in_a_batch() {
    let rules = |text: &str| toml::Value::from(text).to_string();
    let text = format!(
        "world = 'mine.wgsl'\nworld_source = {}\ncount = 20\nrubble = 0.2
        [[events]]\nstep = 2\ntool = 'paint_goal'\nat = [20, 9]\nradius = 3
        [[events]]\nstep = 3\ntool = 'paint_wall'\nat = [16, 9]\nradius = 4\nvalue = true
        [[events]]\nstep = 6\nworld_source = {}",
        rules(RUBBLE),
        rules(&RUBBLE.replace("@cell(1)", "@cell(0.7)"))
    );
    let scenarios = [45, 30, 70, 45].into_iter().zip(1..).map(|(width, seed)| {
        let mut scenario = Scenario::from_toml(&text).unwrap();
        scenario.set("width", width).unwrap().set("seed", seed).unwrap();
        scenario
    });
    let scenarios: Vec<_> = scenarios.collect();
    let mut ensemble = Ensemble::new(gpu(), &scenarios).unwrap();
    let mut alone: Vec<_> =
        scenarios.iter().map(|it| Simulation::new(gpu(), it).unwrap()).collect();
    for steps in [1, 1, 1, 4] {
        ensemble.step(steps).unwrap();
        for (simulation, hash) in alone.iter_mut().zip(ensemble.state_hashes().unwrap()) {
            simulation.step(steps).unwrap();
            assert_shortest(simulation, false);
            assert_eq!(simulation.state_hash().ok(), hash);
        }
        assert_eq!(ensemble.groups(), 1);
    }
}

#[test]
fn a_distance_that_a_step_could_outdate_is_refused() {
    for (old, new, wanted) in [
        ("me.bumps +=", "deposit_goal(me.position, 1); me.bumps +=", "a deposit may change `goal`"),
        ("goal: f32,", "goal: f32, /// @decay(0.1)", "its `@decay` may change `goal`"),
        (
            "fn found()",
            "fn update_cell(it: ptr<function, Cell>) { it.wall = true; } fn found()",
            "`update_cell` may change `wall`",
        ),
        ("(goal, wall)", "(goal, walls)", "did you mean `wall`?"),
        ("@distance(goal)", "@distance(way)", "no distance itself"),
        ("@distance(goal)", "@distance(goal) @range(0, 9)", "for an f32 with no `@range`"),
    ] {
        let found = scenario(&RUBBLE.replace(old, new), "").map(drop).unwrap_err().to_string();
        assert!(found.contains(wanted), "{found}");
    }
    let solid = "//! @space(9, 9, 9) @cell(1)
        struct Cell { goal: bool, way: f32, /// @distance(goal)
        }
        fn update_cell() {}";
    assert!(scenario(solid, "").map(drop).unwrap_err().to_string().contains("for a 2D space"));
}
