//! `--start-links`, `--links`, and both parents in the log of births.

use super::Folder;

const WORLD: &str = "//! @space(10, 10) @founders(50) @links(80)
struct Agent { position: vec2f }
struct Link {
    pull: vec2f,
    kind: u32, /// @choices(friend, foe)
}
fn found() -> Agent { return Agent(random_position()); }
fn act(me: ptr<function, Agent>) {}
fn update_link(link: ptr<function, Link>, a: Agent, b: Agent) {
    link.pull += random_direction();
    link.kind = random_below(2);
    if chance(0.1) { unlink(); }
}";

#[test]
fn links_go_out_and_come_back_in_every_command() {
    let folder = Folder::new();
    folder.write("w.wgsl", WORLD);
    let outputs = "--links l-{step}.csv --links l.npy --links l.parquet --save s.teem";
    folder.output(&format!("run w.wgsl --seed 1 --steps 2 --checkpoint-every 1 {outputs}"));
    let written = folder.read("l-2.csv");
    assert!(written.starts_with("source,target,pull_x,pull_y,kind\n"));
    assert!(written.len() < folder.read("l-1.csv").len() && written.contains("foe"));
    assert!(std::fs::read(folder.path("l.parquet")).unwrap().starts_with(b"PAR1"));

    let start = "w.wgsl --seed 2 --start-links l-2.csv";
    folder.output(&format!("run {start} --steps 0 --links l-2.csv"));
    folder.write("shown.toml", folder.output(&format!("show {start}")));
    assert_eq!(folder.output("run shown.toml --steps 0 --links -"), written);
    folder.output(&format!("sweep {start} --seeds 4 --steps 1 --out sweep"));
    let last = folder.output(&format!("run {start} --steps 1 --links -")).lines().count() - 1;
    assert_eq!(folder.column("sweep/runs.csv", "links")[0], last as f64);

    folder.refuses("run vicsek --links l.csv", &["--links", "no links"]);
    folder.refuses("run vicsek --start-links none.csv", &["--start-links", "no links"]);
    folder.refuses("run s.teem --start-links l-2.csv", &["its own links"]);
    folder.refuses("run w.wgsl --start-links l.parquet", &["l.parquet", "from text"]);
    folder.refuses("run shown.toml --links l-2.csv", &["l-2.csv", "the scenario names"]);
    let few = format!("run {start} --population 3 --links l-2.csv");
    folder.refuses(&few, &["l-2.csv: line", "the id of no agent"]);
    assert_eq!(folder.read("l-2.csv"), written);
}

#[test]
fn the_log_of_births_names_a_second_parent_where_there_is_one() {
    let folder = Folder::new();
    folder.output("new mine.wgsl --from brains/sexual");
    let rich = "--set count=50 --set width=20 --set height=20 --set meal=2 --set regrowth=0.1";
    let run = |world: &str, files: &str| {
        folder.json(&format!("run {world} --seed 1 --steps 8 {rich} {files}"))["state_hash"].clone()
    };
    assert_eq!(run("mine.wgsl", "--births b.csv --agents a.csv"), run("brains/sexual", ""));
    assert!(folder.read("b.csv").starts_with("step,id,parent,size,diet,steers,second_parent\n"));
    let mates = |file: &str| {
        let pairs = folder.column(file, "id").into_iter().zip(folder.column(file, "second_parent"));
        let mut pairs: Vec<_> = pairs.filter(|(_, mate)| *mate >= 0.0).collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        pairs
    };
    assert!(mates("b.csv").len() > 10 && mates("b.csv") == mates("a.csv"));
}
