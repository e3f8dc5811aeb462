//! What a world keeps when its rules are edited.

use crate::engine::ancestry::ALIVE;
use crate::maps::Map;
use crate::platform::Wait;
use crate::scenario::{Change, Lattices, Scenario};
use crate::simulation::{Simulation, Snapshot};
use crate::testing::gpu;

const SAVERS: &str = "//! @space(8, 4) @open @founders(3) @cell(2)
struct Params {
    /// @default(1) @range(0, 100)
    gain: f32,
}
struct Agent { position: vec2f,
    /*wealth*/
    wealth: f32,
    /*debt*/
    debt: i32,
    turns: u32,
    /// @choices(poor, rich)
    rank: u32,
    /*hoard*/
    hoard: array<f32, 20> }
struct Cell {
    /*grass*/
    grass: f32 }
fn found_cell(position: vec2f) -> Cell { return Cell(0.0); }
fn update_cell(cell: ptr<function, Cell>, position: vec2f) { cell.grass = position.x; }
fn found() -> Agent { var me: Agent; return me; }
fn act(me: ptr<function, Agent>) {
    me.position.x += 1.5; me.wealth += params.gain; me.debt--; me.turns += 1; me.rank = 1u;
    me.hoard[19] += 1.0;
}";

fn start(text: &str) -> Simulation {
    let mut scenario = Scenario::from_wgsl(text).unwrap();
    Simulation::new(gpu(), scenario.set("seed", 1).unwrap()).unwrap()
}

fn reload(simulation: &mut Simulation, text: &str, edits: &[(&str, &str)]) {
    let edited = edits.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
    simulation.change(Change::Rules(edited.into(), Vec::new()), None, None).wait().unwrap();
}

fn grass(simulation: &mut Simulation) -> Vec<f64> {
    simulation.resource("lattice").unwrap().field("grass").unwrap()
}

#[test]
fn each_value_becomes_the_nearest_that_the_new_rules_allow() {
    let mut simulation = start(SAVERS);
    simulation.step(7).unwrap();
    simulation.set("gain", 70).unwrap();
    let edits = [
        ("/*wealth*/", "/// @range(0, 5)"),
        ("/*debt*/", "/// @range(-3, 3)"),
        ("/*hoard*/", "/// @packed @range(-2, 2)"),
        ("/*grass*/", "/// @range(0, 4)"),
        ("turns: u32", "turns: f32"),
        ("poor, rich", "poor, wealthy"),
        ("@range(0, 100)", "@range(0, 10)"),
        ("@open", "@wrap"),
    ];
    reload(&mut simulation, SAVERS, &edits);
    let found =
        ["wealth", "debt", "hoard_19", "turns", "rank", "x"].map(|f| simulation.field(f)[0]);
    assert_eq!(found, [5.0, -3.0, 2.0, 7.0, 1.0, 2.5]);
    assert_eq!(grass(&mut simulation), [1.0, 3.0, 4.0, 4.0].repeat(2));
    assert_eq!(simulation.scenario.value_of("gain"), 10.0);
}

#[test]
fn new_cells_have_what_lay_at_their_middles() {
    let mut simulation = start(SAVERS);
    simulation.step(1).unwrap();
    reload(&mut simulation, SAVERS, &[("@cell(2)", "@cell(1)")]);
    assert_eq!(grass(&mut simulation), [1.0, 1.0, 3.0, 3.0, 5.0, 5.0, 7.0, 7.0].repeat(4));
}

#[test]
fn the_dead_keep_their_species_and_their_causes() {
    let text = "//! @space(9, 9) @founders(1) @deaths(eaten, old)
        struct Agent { position: vec2f,
            /// @choices(prey, hunter)
            species: u32 }
        fn found() -> Agent { return Agent(vec2f(), HUNTER); }
        fn act(me: ptr<function, Agent>) { breed(2u); die(OLD); }";
    let mut simulation = start(text);
    simulation.track_lineage().unwrap();
    simulation.step(2).unwrap();
    reload(
        &mut simulation,
        text,
        &[("prey, hunter", "hunter, prey"), ("eaten, old", "old, eaten")],
    );
    let relatives = simulation.tree().wait().unwrap().unwrap().relatives;
    assert_eq!(relatives.iter().filter(|relative| relative.death != ALIVE).count(), 3);
    assert!(relatives.iter().all(|relative| relative.species == 0), "{relatives:?}");
    assert_eq!(simulation.census().unwrap().deaths[..2], [("old".into(), 3), ("eaten".into(), 0)]);
}

#[test]
fn a_new_field_is_founded_on_the_maps_and_a_lattice_takes_its_map_with_it() {
    let text = "//! @space(2, 1) @cell(1) @founders(2)
        struct Agent { position: vec2f, /*new*/ }
        struct Cell { grass: f32, depth: u32 }
        fn found() -> Agent {
            var me: Agent;
            me.position.x = f32(id()) + 0.5;
            /*found*/
            return me;
        }
        fn act() {}";
    let map = |values: [f64; 2]| Map::from_values(&[1, 2], &values).unwrap();
    let mut scenario = Scenario::from_wgsl(text).unwrap();
    scenario.set_lattice("grass", &map([3.0, 5.0])).unwrap();
    let mut simulation = Simulation::new(gpu(), &scenario).unwrap();
    let dropped = Change::Lattices(Lattices::one("depth", map([10.0, 20.0])));
    simulation.change(dropped, None, None).wait().unwrap();
    let found = "me.home = sample(me.position).grass + f32(sample(me.position).depth);";
    let edits = [("/*new*/", "home: f32"), ("/*found*/", found), ("@cell(1)", "@cell(0.5)")];
    reload(&mut simulation, text, &edits);
    assert_eq!(simulation.field("home"), [13.0, 25.0]);

    reload(&mut simulation, text, &[("grass: f32,", "")]);
    let bytes = simulation.snapshot().unwrap().to_bytes().unwrap();
    assert!(simulation.scenario.lattices.0.is_empty());
    Snapshot::from_bytes(&bytes).unwrap();
}

/// It outgrows its founders, whose ids alone `found` can take.
const HALVES: &str = "//! @space(10, 10) @founders(10) @reach(1)
struct Agent {
    position: vec2f,
    /// @choices(red, blue)
    species: u32,
    /*fields*/
}
struct Senses { met: u32 }
fn found() -> Agent {
    var me: Agent;
    me.position = random_position();
    me.species = id() / 5;
    /*founding*/
    return me;
}
fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) { senses.met++; }
fn act(me: ptr<function, Agent>, senses: Senses) { if step_number() == 2 { breed(1); } }
";

#[test]
fn a_world_that_has_outgrown_its_founders_takes_new_rules() {
    let mut simulation = start(HALVES);
    simulation.step(4).unwrap();
    let hash = simulation.state_hash().unwrap();
    reload(&mut simulation, HALVES, &[("/*fields*/", "// A remark.\n")]);
    assert_eq!(simulation.state_hash().unwrap(), hash);

    let edits = [("/*fields*/", "size: u32"), ("/*founding*/", "me.size = 7 + me.species;")];
    reload(&mut simulation, HALVES, &edits);
    let agents = simulation.agents().unwrap();
    let sizes = agents.field("species").unwrap().into_iter().map(|species| 7.0 + species);
    assert_eq!((agents.len(), agents.field("size").unwrap()), (20, sizes.collect()));
}

#[test]
fn new_fields_and_new_links_go_by_the_ids_of_the_living() {
    let mut simulation = start(HALVES);
    simulation.step(1).unwrap();
    let ring = "fn found_link(number: u32) {
        join(agent_with_id(number), agent_with_id((number + 1) % population()));
    }
    struct Senses";
    let edits = [
        ("@reach(1)", "@reach(1) @links(10)"),
        ("struct Senses", ring),
        ("/*fields*/", "tag: u32"),
        ("/*founding*/", "me.tag = id();"),
    ];
    reload(&mut simulation, HALVES, &edits);
    let (agents, links) = (simulation.agents().unwrap(), simulation.links().unwrap());
    assert_eq!(agents.field("tag"), agents.field("id"));
    let targets = links.field("source").unwrap().into_iter().map(|source| (source + 1.0) % 10.0);
    assert_eq!((links.len(), links.field("target").unwrap()), (10, targets.collect()));
}
