//! `--agents`, `--lattices` and `--tracks`. The Python tests read the binary formats with other programs.

use crate::Folder;

const WORLD: &str = "
//! @space(6, 4) @wrap @cell(1) @founders(20)
struct Agent { position: vec2f }
struct Cell {
    /// @range(-1, 100)
    height: f32,
    scent: f32,
}
fn found_cell(position: vec2f) -> Cell { return Cell(position.x + 10.0 * position.y, random_normal()); }
fn found() -> Agent { return Agent(random_position()); }
fn act(me: ptr<function, Agent>) { me.position += vec2f(1.5, -1.0); }
";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("w.wgsl", WORLD);
    folder
}

#[test]
fn a_lattice_loads_again_as_a_map() {
    let folder = folder();
    let files = ["all.csv", "all.npy", "one.npy,scent", "s.png,scent", "h.png,height"];
    folder.output(&format!(
        "run w.wgsl --seed 1 --steps 0 --lattices {}",
        files.join(" --lattices ")
    ));
    let [rows, columns, heights] =
        ["row", "column", "height"].map(|name| folder.column("all.csv", name));
    let middles = rows.iter().zip(columns).map(|(row, column)| column + 10.0 * row + 5.5);
    assert_eq!((heights.len(), &heights), (24, &middles.collect()));

    // As a German spreadsheet saves it again.
    let text = folder.read("all.csv").replace(',', ";").replace('.', ",").replace('\n', "\r\n");
    folder.write("excel.csv", format!("Zellen;;;\r\n{text};;;\r\n"));

    for (name, file, tolerance) in [
        ("scent", "all.csv", 0.0),
        ("scent", "excel.csv", 0.0),
        ("scent", "all.npy", 0.0),
        ("scent", "one.npy", 0.0),
        ("scent", "s.png", 1e-4),
        ("height", "h.png", 1e-3),
    ] {
        // `scent` gets the heights too, since the world would found the same ones anyway.
        folder.output(&format!(
            "run w.wgsl --seed 2 --steps 0 --lattice scent={file} --lattices b.csv"
        ));
        let pairs = folder.column("b.csv", "scent").into_iter().zip(folder.column("all.csv", name));
        assert!(pairs.map(|(a, b)| (a - b).abs()).all(|error| error <= tolerance), "{file}");
    }
    folder.refuses("run w.wgsl --lattices a.png", &["height.png,height"]);
    folder.refuses("run w.wgsl --lattices a.png,hight", &["did you mean 'height'"]);
    folder.refuses("run w.wgsl --lattices height=a.png", &["--lattice height=a.png reads"]);
    folder.refuses("run circles --lattices a.npy", &["no lattice"]);
    folder.refuses("run w.wgsl --agents a.png", &["CSV, Parquet or .npy"]);
}

#[test]
fn switches_choices_and_whole_numbers_come_back_exactly() {
    let folder = Folder::new();
    let world = "
//! @space(37, 5) @cell(1)
struct Cell {
    wall: bool,
    /// @choices(sand, water, forest)
    land: u32,
    grains: u32,
    people: u32,
    debt: i32,
}
fn found_cell() -> Cell {
    return Cell(chance(0.3), random_below(3u), random_below(5u), random_below(9000u), -i32(random_below(300u)));
}
fn update_cell(cell: ptr<function, Cell>) { cell.grains += 1u; }
";
    folder.write("typed.wgsl", world);
    for (world, names) in [
        ("typed.wgsl", &["wall", "land", "grains", "people", "debt"][..]),
        ("life --set width=37 --set height=5", &["alive"]),
    ] {
        let each = |file: &dyn Fn(&str) -> String| {
            names.iter().map(|name| format!(" --lattice {name}={}", file(name))).collect::<String>()
        };
        let picture = |name: &str| format!("{name}.png");
        let pictures =
            String::from_iter(names.iter().map(|it| format!(" --lattices {it}.png,{it}")));
        let files = format!("--lattices c.csv --lattices c.npy{pictures}");
        folder.output(&format!("run {world} --steps 0 --seed 1 {files}"));
        let loads: [&dyn Fn(&str) -> String; 3] =
            [&picture, &|_| "c.csv".into(), &|_| "c.npy".into()];
        for maps in loads.map(each) {
            folder.output(&format!("run {world} --steps 0 --seed 2 --lattices back.csv {maps}"));
            assert_eq!(folder.read("back.csv"), folder.read("c.csv"), "{maps}");
        }
    }
    for flag in ["--tracks", "--agents", "--lineage", "--births"] {
        folder.refuses(&format!("run life {flag} t.csv"), &["no agents"]);
    }
}

#[test]
fn a_series_of_states_needs_no_snapshot() {
    let folder = folder();
    folder.output(
        "run w.wgsl --steps 4 --checkpoint-every 2 --lattices c{step}.npy --agents a{step}.parquet",
    );
    for name in ["c2.npy", "c4.npy", "a2.parquet", "a4.parquet"] {
        assert!(folder.path(name).is_file(), "{name}");
    }
    folder.refuses("run w.wgsl --checkpoint-every 2 --agents a.csv", &["{step}"]);
}

#[test]
fn tracks_are_continued_from_a_snapshot_and_across_new_rules() {
    let folder = folder();
    let edited = WORLD.replace("position: vec2f }", "position: vec2f, age: f32 }");
    let edited = edited.replace("(random_position())", "(random_position(), 0.0)");
    folder.write(
        "s.toml",
        format!("world = 'w.wgsl'\nseed = 1\n[[events]]\nstep = 24\nworld_source = '''{edited}'''"),
    );
    let whole =
        folder.json("run s.toml --steps 30 --tracks whole.csv --track-ids 3,5-6 --track-every 10");
    assert_eq!(whole["state_hash"], folder.json("run s.toml --steps 30")["state_hash"]);
    assert_eq!(folder.column("whole.csv", "id"), [3.0, 5.0, 6.0].repeat(4));
    let [x, y] = ["x", "y"].map(|axis| folder.column("whole.csv", axis));
    assert!(
        (3..12)
            .all(|row| (x[row] - x[row - 3] - 15.0).abs() + (y[row] - y[row - 3] + 10.0).abs()
                < 1e-3)
    );

    let tracks = "--tracks t.csv --track-every 10";
    folder.output(&format!(
        "run s.toml --steps 22 {tracks} --track-ids 3,5-6 --save s{{step}}.teem --checkpoint-every 13"
    ));
    folder.output(&format!("run s13.teem --steps 17 {tracks}"));
    assert_eq!(folder.read("t.csv"), folder.read("whole.csv"));

    for _ in 0..2 {
        folder.output("run s22.teem --steps 8 --tracks t.parquet --every 2");
    }
    assert!(folder.path("t.1.parquet").is_file());
    folder.refuses("run w.wgsl --tracks t.csv --track-ids 0-1e12", &["up to 1,048,576 ids"]);
    folder.write("old.csv", "kept");
    folder.refuses("run life --population 4096 --stats old.csv --tracks t.csv", &["agents"]);
    assert_eq!(folder.read("old.csv"), "kept");
}

#[test]
fn an_output_is_checked_against_the_rules_that_it_will_be_written_under() {
    let folder = folder();
    let edited = WORLD.replace("scent", "smell");
    folder.write(
        "s.toml",
        format!("world = 'w.wgsl'\n[[events]]\nstep = 2\nworld_source = '''{edited}'''"),
    );
    for output in ["a.csv,scent", "a{step}.csv,smell"] {
        folder.refuses(&format!("run s.toml --lattices {output}"), &["with the events' rules"]);
    }
    folder.output("run s.toml --steps 2 --lattices a.csv,smell");
    assert_eq!(folder.column("a.csv", "smell").len(), 24);
}
