//! `--lattice`, `[lattices]` and the events that load maps.

use crate::Folder;

/// Each founder notes the height under it.
const WORLD: &str = "
//! @space(3, 2) @cell(1) @founders(50)
struct Agent { position: vec2f, seen: f32 }
struct Cell {
    /// @range(0, 100)
    height: f32,
    scent: f32,
}
fn found_cell(position: vec2f) -> Cell { return Cell(99.0, 1.0); }
fn found() -> Agent {
    let position = random_position();
    return Agent(position, sample(position).height);
}
fn act(me: ptr<function, Agent>) { me.seen = sample(me.position).height; }
";

fn grid(rows: &str) -> String {
    format!("ncols 3\nnrows 2\nNODATA_value -1\n{rows}\n")
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("w.wgsl", WORLD);
    folder.write("a,b.asc", grid("1 2 3\n4 -1 6"));
    folder.write("later.asc", grid("7 7 7\n8 8 -1"));
    folder
}

#[track_caller]
fn assert_seen(folder: &Folder, run: &str, heights: [f64; 6]) {
    folder.output(&format!("run {run} --agents seen.csv"));
    let [x, y, seen] = ["x", "y", "seen"].map(|name| folder.column("seen.csv", name));
    let under = x.iter().zip(y).map(|(x, y)| heights[3 * y as usize + *x as usize]);
    assert_eq!(seen, under.collect::<Vec<_>>());
}

#[test]
fn founders_see_the_map_and_a_snapshot_needs_no_file() {
    let folder = folder();
    let run = "w.wgsl --seed 1 --steps 0 --lattice height=a,b.asc";
    assert_seen(&folder, &format!("{run},nodata=5"), [1., 2., 3., 4., 5., 6.]);
    assert_seen(&folder, &format!("{run} --save s.teem"), [1., 2., 3., 4., 99., 6.]);
    let summary = folder.json(&format!("run {run}"));
    assert!(summary["warnings"][0].as_str().unwrap().contains("no data for 1 of the cells"));

    folder.write("shown.toml", folder.output("show w.wgsl --seed 1 --lattice height=a,b.asc"));
    assert_eq!(folder.json("run shown.toml --steps 0")["state_hash"], summary["state_hash"]);

    std::fs::remove_file(folder.path("a,b.asc")).unwrap();
    assert_seen(&folder, "s.teem --steps 1", [1., 2., 3., 4., 99., 6.]);
    assert_seen(&folder, "s.teem --steps 1 --lattice height=later.asc", [7., 7., 7., 8., 8., 6.]);
    folder.refuses("run shown.toml", &["shown.toml: line", "a,b.asc"]);
    folder.write("on.toml", format!("start_from = 's.teem'\n{}", folder.read("shown.toml")));
    assert_seen(&folder, "on.toml --steps 1", [1., 2., 3., 4., 99., 6.]);
    folder.refuses("run on.toml --lattice height=later.asc", &["only at step 0"]);
}

#[test]
fn an_event_loads_a_map_also_after_a_snapshot() {
    let folder = folder();
    let scenario = "world = 'w.wgsl'\nseed = 1\n[lattices]\nheight = { file = 'a,b.asc', nodata = 0 }\n\
                    [[events]]\nstep = 5\nlattices = { height = 'later.asc' }\n";
    folder.write("s.toml", scenario);
    assert_seen(&folder, "s.toml --steps 4 --save s.teem", [1., 2., 3., 4., 0., 6.]);
    let whole = folder.json("run s.toml --steps 8");
    folder.write("later.asc", grid("7 7 7\n8 8 101"));
    folder.refuses("check s.toml", &["the event at step 5", "later.asc: row 1, column 2"]);
    assert_eq!(folder.json("run s.teem --steps 4")["state_hash"], whole["state_hash"]);
    assert_seen(&folder, "s.teem --steps 4", [7., 7., 7., 8., 8., 6.]);
}

#[test]
fn a_map_that_does_not_fit_is_refused_by_every_command() {
    let folder = folder();
    for command in ["run", "show", "bench", "play", "sweep --out o --steps 1"] {
        let arguments = format!("{command} w.wgsl --population 5k --lattice height=later.asc");
        folder.refuses(&arguments, &["later.asc: the map has 3 columns and 2 rows", "resample"]);
    }
    folder.output("run w.wgsl --steps 0 --population 5k --lattice height=later.asc,resample");
    folder.refuses("run w.wgsl --lattice hieght=later.asc", &["did you mean 'height'"]);
    folder.refuses("run w.wgsl --lattice later.asc", &["NAME=FILE"]);
    folder.refuses("run circles --lattice height=later.asc", &["no lattice"]);
    folder.refuses("run w.wgsl --lattice height=later.asc --stats later.asc", &["later.asc"]);
}

#[test]
fn a_sweep_notices_that_its_map_has_changed() {
    let folder = folder();
    let sweep = "sweep w.wgsl --seed 1 --steps 1 --seeds 2 --out o --lattice height=later.asc";
    folder.output(sweep);
    folder.output(sweep);
    folder.refuses(&format!("{sweep},nodata=1"), &["another scenario"]);
    folder.write("later.asc", grid("7 7 7\n8 8 9"));
    folder.refuses(sweep, &["another scenario"]);
}
