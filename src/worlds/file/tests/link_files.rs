//! Links from files and tables. `tests/links/write.py` wrote the files.

use std::path::Path;

use super::scenario;
use crate::error::Result;
use crate::inputs::Inputs;
use crate::platform::Wait;
use crate::scenario::Scenario;
use crate::simulation::{Ensemble, Origin, Simulation, Snapshot, Timeline};
use crate::table::Table;
use crate::testing::gpu;

/// Its agents die, breed and link, and add up what they meet in an order that counts.
const WORLD: &str = "//! @space(10, 10) @founders(6) @links(4) @deaths(age) @reach(1)
    struct Agent { position: vec2f, trail: u32 }
    struct Link {
        weight: f32, /// @range(0, 10)
        kind: u32, /// @choices(friend, foe)
    }
    struct Senses { trail: u32 }
    fn found() -> Agent { return Agent(random_position(), 0); }
    fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {}
    fn meet_link(me: Agent, other: Agent, link: Link, offset: vec2f, senses: ptr<function, Senses>) {
        senses.trail = 31 * senses.trail + id_of(other) + u32(8 * link.weight);
    }
    fn act(me: ptr<function, Agent>, senses: Senses) {
        me.trail += senses.trail;
        if step_number() == 1 && id() == 1 { die(AGE); }
        if step_number() == 2 { breed(1); }
        if step_number() == 3 { link_to(random_agent()); }
    }
    struct Globals { steps: u32 }
    fn update_globals(g: ptr<function, Globals>) { g.steps++; if g.steps == 9 { stop(); } }";
const EDGES: [[f64; 3]; 5] =
    [[0.0, 1.0, 0.5], [0.0, 2.0, 2.0], [1.0, 2.0, 1.25], [2.0, 5.0, 3.0], [3.0, 4.0, 0.125]];

/// With these files, of which the first has the links and any second the founders.
fn beginning_with(files: &[&str], settings: &str) -> Scenario {
    let mut scenario = scenario(WORLD, settings).unwrap();
    let named = ["links.csv", "agents.csv"].into_iter().zip(files);
    let given = named.map(|(name, text)| (name.into(), text.as_bytes().into()));
    scenario.inputs = Inputs::Given(std::sync::Arc::new(given.collect()));
    scenario.start_links = Some("links.csv".into());
    scenario.start_from = files.get(1).map(|_| "agents.csv".into());
    scenario
}

/// The ends and the weight of each link, and the warnings. It needs no GPU.
fn read(text: &str) -> Result<(Vec<[f64; 3]>, Vec<String>)> {
    let origin = Origin::read(beginning_with(&[text], ""))?;
    let link = |row: &[u32]| [row[0].into(), row[1].into(), f32::from_bits(row[2]).into()];
    Ok((origin.links.as_ref().unwrap().words.chunks(4).map(link).collect(), origin.warnings()))
}

fn links(simulation: &mut Simulation) -> Vec<[f64; 3]> {
    let table = simulation.links().unwrap();
    let columns = ["source", "target", "weight"].map(|name| table.field(name).unwrap());
    (0..table.len()).map(|row| columns.each_ref().map(|column| column[row])).collect()
}

#[track_caller]
fn assert_warns(warnings: &[String], expected: &[&str]) {
    let fits = warnings.iter().zip(expected).all(|(warning, words)| warning.contains(words));
    assert!(fits && warnings.len() == expected.len(), "{warnings:#?}");
}

#[test]
fn what_other_programs_write_loads() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/links");
    let guessed = "read as source, target, weight";
    let files: [(&str, &[&str]); 14] = [
        ("networkx-bare.txt", &[]),
        ("networkx-no-data.txt", &[]),
        ("igraph-bare.txt", &[]),
        ("networkx-data.txt", &[]),
        ("networkx-data.csv", &[]),
        ("networkx-rich.txt", &["no field \"at\"", "no field \"note\""]),
        ("networkx-weighted.txt", &[guessed]),
        (
            "networkx-both-ways.txt",
            &[guessed, "5 of the rows; the first is line 3, which repeats line 1"],
        ),
        ("networkx-pandas.csv", &[]),
        ("igraph-weighted.ncol", &[guessed]),
        ("igraph-pandas.csv", &[]),
        ("gephi.csv", &[]),
        ("r.csv", &[]),
        ("igraph-names.ncol", &[guessed, "6 names"]),
    ];
    for (place, (name, expected)) in files.into_iter().enumerate() {
        let text = Inputs::Disk.text(&folder.join(name), 1000).unwrap();
        let (links, warnings) = read(&text).unwrap_or_else(|error| panic!("{name}: {error}"));
        let mut edges = EDGES.map(|[a, b, weight]| [a, b, if place < 3 { 0.0 } else { weight }]);
        if name.contains("names") {
            // The lime, which is the last node, comes before the fir and the yew.
            (edges[3][1], edges[4][0], edges[4][1]) = (3.0, 4.0, 5.0);
        }
        assert_eq!(links, edges, "{name}");
        assert_warns(&warnings, expected);
    }
}

#[test]
fn links_as_people_type_them_load_and_what_is_left_out_is_said() {
    let cases: [(&str, &[&str]); 15] = [
        ("\"source\", \"target\", \"weight\"\n\"a\", \"b\", 0.5\n\"b\", \"c\", 0", &["3 names"]),
        ("\"V1\" \"V2\" \"weight\"\n\"Ann Lee\" \"Bob\" 0.5\n\"Bob\" \"Cy\" 0", &["3 names"]),
        ("source,target,weight,label\n0,1,0.5,\"two\nlines, here\"\n1,2,0,", &[]),
        ("My network\n\nTarget;Source;Weight\n1;0;0,5\n2;1;0", &[]),
        ("# from here to there\n0 1 {'weight': np.float64(0.5)}\n1 2 {}", &["missing in 1 of"]),
        ("# Nodes: 3\n# FromNodeId\tToNodeId\tweight\n0\t1\t0.5\n1\t2\t0", &[]),
        ("0, 1, 0.5\n# a note\n1, 2, 0", &["no header"]),
        ("0.0e+00 1.0e+00 5.0e-01 0\n1.0e+00 2.0e+00 0 1", &["source, target, weight, kind"]),
        ("src,dst,weight,wieght\n0,1,0.5,1\n1,2,NA,1", &["\"wieght\"", "is 0 there"]),
        ("source,target,weight\n0,1,0.5\n3,3,1\n1,2,0", &["to itself is left out, in 1 of"]),
        ("source,target,weight\n0,1,0.5\n1,2,0\n1,0,2", &["with other values is left out"]),
        ("Ann Lee,Bob,0.5\nBob,007,0", &["no header", "\"Ann Lee\" is 0"]),
        ("from,to,weight\n\"Lee, Ann\",Bob,0.5\nBob,Cy,0", &["3 names"]),
        ("source,target,weight,kind\n0,1,0.5,FOE\n1,2,0,0", &[]),
        ("colour,source,target,weight\n#f00,0,1,0.5\n#00f,1,2,0", &["\"colour\""]),
    ];
    for (text, expected) in cases {
        let (links, warnings) = read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(links, [[0.0, 1.0, 0.5], [1.0, 2.0, 0.0]], "{text}");
        assert_warns(&warnings, expected);
    }
    assert_warns(&read("0,1\n2,3").unwrap().1, &["pandas' header"]);
    for empty in ["", "source,target\n"] {
        assert_warns(&read(empty).unwrap().1, &["no rows"]);
    }
}

#[test]
fn a_damaged_file_is_refused_with_its_line() {
    let cases = [
        (
            "0 1\n\n1 6",
            "line 3: target = 6 is the id of no agent; the world has 6, with ids from 0 to 5",
        ),
        ("source,target,label\n0,1,\"big\n1,2,b", "line 2: a quote is left open"),
        ("source,target,label\n0,1,\"\n1,2,\"\n2,3,c", "line 2: a quote is left open"),
        ("from,to\nM\u{fffd}ller,Ann", "line 2: 'M\u{fffd}ller' has letters of an older code page"),
        ("(0, 1)\n(1, 2)", "line 1: '(0' is no id"),
        ("from,to\na,b\nfrom,to\nb,c", "line 3: this is a second header"),
        ("1 2\n5 6", "seem to count from 1"),
        ("0 1\n-1 2", "line 2: source = -1 is the id of no agent"),
        ("0 1\n1 2\n2", "line 3: the row has 1 cells and the first has 2"),
        ("0 1\n1 2.5", "line 2: target = '2.5' is not an id"),
        ("source,target\n0,1\n1,2O", "line 3: target = '2O' is not an id"),
        ("source,target\nO,l\n1,2", "line 2: source = 'O' is not an id"),
        ("source,target\n0,\n1,2", "line 2: target = '' is not an id"),
        ("source,target\na,b\nb,", "line 3: '' stands for no value"),
        ("source,target,weight\n0,1,11", "line 2: weight = '11' is not a number from 0 to 10"),
        ("source,target,Source\n0,1,2", "line 1: there are two columns named source"),
        ("0 1 {'weight': 1}\n1 2 {'weig", "line 2: what follows the ends is no dict"),
        ("0 1 {'weight': 1}\n1 2 {'weight': 'x'}", "line 2: weight = 'x' is not"),
        ("a b\nc d\ne f\nf g", "line 4: 'g' is one name more than the world's 6 agents"),
        ("a,b\n#c,b", "line 2: '#c' may begin a comment"),
        ("left,right\n0,1", "line 1: found no header that names source and target"),
        ("Ann Lee Bob {}", "found no header"),
        ("0 1 0 0 1\n1 0 1 0 0", "found no header"),
        ("id,x,y\n0,1,2", "The file has: id, x, y."),
    ];
    for (text, expected) in cases {
        let error = read(text).expect_err(text).to_string();
        assert!(error.starts_with("links.csv: ") && error.contains(expected), "{text}: {error}");
    }
    let star: String = (1..=16_385).map(|leaf| format!("{leaf} 0\n")).collect();
    let error = Origin::read(beginning_with(&[&star], "population=20k")).err().unwrap().to_string();
    assert!(error.contains("line 16385: agent 0 would have more than 16,384 links"), "{error}");
}

#[test]
fn a_run_from_files_rewinds_is_saved_as_a_scenario_and_runs_in_a_batch() {
    let agents = "id,x,y\n5,9,9\n70,1,1\n2,5,5\n1,3,8\n0,8,2\n4,2,2\n3,6,1";
    let edges = EDGES.iter().map(|[a, b, weight]| format!("{a} {b} {weight}\n"));
    let edges = edges.collect::<String>() + "70 0 1";
    let seeded = |seed: u64| beginning_with(&[&edges, agents], &format!("seed={seed}"));
    let origin = Origin::read(seeded(1)).unwrap();
    let (mut run, mut timeline) = (origin.start(gpu()).wait().unwrap(), Timeline::new(origin));
    let first = links(&mut run);
    assert_eq!(first, [&EDGES[..], &[[70.0, 0.0, 1.0]]].concat());
    let saved = Snapshot::from_bytes(&run.snapshot().unwrap().to_bytes().unwrap()).unwrap();
    run.step(6).unwrap();
    let hash = run.state_hash().unwrap();
    assert!(links(&mut run).len() > first.len());

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("played.toml");
    timeline.recording(&run, 6).save(&path).unwrap();
    assert_eq!(std::fs::read_to_string(folder.path().join("played.links.csv")).unwrap(), edges);
    let replayed = Simulation::new(gpu(), &Scenario::from_file(&path).unwrap()).unwrap();
    let restarted = Simulation::new(gpu(), &timeline.as_tuned(&run)).unwrap();
    timeline.seek(&mut run, 0).wait().unwrap();
    for mut copy in [run, replayed, restarted, Simulation::restore(gpu(), &saved).unwrap()] {
        assert_eq!(links(&mut copy), first);
        copy.step(6).unwrap();
        assert_eq!(copy.state_hash().unwrap(), hash);
        copy.memory().check_canaries().wait().unwrap();
    }

    let others = [beginning_with(&["0 1"], ""), scenario(WORLD, "").unwrap()];
    let all = [&[seeded(2), seeded(3), seeded(1)], &others[..]].concat();
    let mut batch = Ensemble::new(gpu(), &all).unwrap();
    batch.step(6).unwrap();
    let alone = others.map(|scenario| {
        let mut run = Simulation::new(gpu(), &scenario).unwrap();
        run.step(6).and_then(|()| run.state_hash()).ok()
    });
    assert_eq!(batch.state_hashes().unwrap()[2..], [Some(hash), alone[0], alone[1]]);
}

#[test]
fn links_are_replaced_between_steps_among_the_living() {
    let mut run = Simulation::new(gpu(), &scenario(WORLD, "population=60").unwrap()).unwrap();
    run.step(4).unwrap();
    let ids = run.field("id");
    let pairs = ids.iter().flat_map(|a| ids.iter().filter(move |b| a < *b).map(move |b| (*a, *b)));
    let (sources, targets): (Vec<_>, Vec<_>) = pairs.unzip();
    assert!(sources.len() > run.blueprint().links().unwrap().capacity as usize);
    let table = Table::new().with("source", sources.clone()).with("target", targets.clone());
    assert_warns(&run.set_links(&table.with("weight", vec![2.0; sources.len()])).unwrap(), &[]);
    let expected: Vec<_> = sources.iter().zip(&targets).map(|(a, b)| [*a, *b, 2.0]).collect();
    assert_eq!(links(&mut run), expected);

    let hash = run.state_hash().unwrap();
    let dead = Table::new().with("source", vec![0, 0]).with("target", vec![2, 1]);
    let error = run.set_links(&dead).unwrap_err().to_string();
    assert!(error.starts_with("row 1: target = 1 is the id of no agent"), "{error}");
    assert_eq!(run.state_hash().unwrap(), hash);

    let mut restored = run.branch().unwrap();
    let ends = [&mut run, &mut restored].map(|it| it.step(20).and_then(|()| it.state_hash()).ok());
    assert!(ends[0] == ends[1] && run.stopped_at().is_some());
    run.set_links(&Table::new().with("source", vec![0, 0]).with("target", vec![2, 3])).unwrap();
    let cells = run.census().unwrap().cells();
    let figure = |name: &str| cells.iter().find(|cell| cell.0 == name).unwrap().1;
    assert_eq!([figure("links"), figure("max_degree")], [Some(2.0); 2]);
    run.memory().check_canaries().wait().unwrap();
}

#[test]
fn only_a_world_with_links_has_the_key() {
    let text = "//! @space(9, 9) @founders(2)
        struct Params {
            start_links: u32, /// A count. @default(1) @range(0, 9)
        }
        struct Agent { position: vec2f }
        fn found() -> Agent { return Agent(vec2f()); }
        fn act(me: ptr<function, Agent>) {}";
    let own = scenario(text, "start_links=3").unwrap();
    let again = Scenario::from_toml(&own.to_toml()).unwrap();
    assert!(again.values == own.values && again.start_links.is_none());
    let error = scenario(&text.replace("@space", "@links @space"), "").unwrap_err().to_string();
    assert!(error.contains("the key `start_links` is taken"), "{error}");
    let error = Scenario::from_toml("preset = 'vicsek'\nstart_links = 'a.csv'").unwrap_err();
    assert!(error.to_string().contains("no links"), "{error}");
}
