//! Where outputs may go, and what they leave alone.

use crate::{Folder, fails};

const TINY: &str = "circles --set width=2 --seed 1 --steps 2";
const PROTOCOL: &str =
    "hypothesis = 'h'\r\nduration_seconds = 0.05\r\nreplicates = 1\r\nmetrics = ['population']\r\n";

#[test]
fn no_output_overwrites_an_input_by_any_name() {
    let folder = Folder::new();
    folder.output(&format!("run {TINY} --save w.teem --agents a.csv"));
    folder.write("old.json", folder.output(&format!("bench {TINY} --warmup 0 --json")));
    std::fs::create_dir(folder.path("out")).unwrap();
    for name in ["m.toml", "out/protocol.toml", "out/runs.csv"] {
        folder.write(name, "preset = 'circles'\nwidth = 2");
    }
    for name in ["p.toml", "out/effects.csv"] {
        folder.write(name, PROTOCOL);
    }
    std::fs::hard_link(folder.path("w.teem"), folder.path("hard.mp4")).unwrap();
    let snapshot = std::fs::read(folder.path("w.teem")).unwrap();
    for arguments in [
        "run w.teem --stats w.teem",
        "run w.teem --agents ./w.teem",
        "run w.teem --trace out/../w.teem",
        "run w.teem --timings hard.mp4",
        "run w.teem --video hard.mp4",
        "run m.toml --save m.toml",
        "run m.toml --screenshot m.toml",
        "run circles --start a.csv --save a.csv",
        "bench m.toml --report m.toml",
        "bench circles --baseline old.json --report old.json",
        "sweep out/runs.csv --out out",
        "experiment out/protocol.toml --protocol p.toml --out out",
        "experiment m.toml --protocol out/effects.csv --out out",
    ] {
        folder.refuses(arguments, &["would overwrite the input"]);
    }
    #[cfg(feature = "window")]
    folder.refuses("play m.toml --trace m.toml", &["would overwrite the input"]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("w.teem", folder.path("soft")).unwrap();
        folder.refuses("run soft --stats w.teem", &["would overwrite the input"]);
        std::os::unix::fs::symlink("new.csv", folder.path("ahead")).unwrap();
        folder.refuses("run w.teem --stats new.csv --agents ahead", &["two outputs"]);
    }
    assert_eq!(std::fs::read(folder.path("w.teem")).unwrap(), snapshot);

    // A later state of an input may take its place.
    folder.output("run w.teem --steps 1 --save ./w.teem");
    assert_eq!(folder.json("run w.teem --steps 0")["step"], 3);
    folder.output(&format!("run {TINY} --start a.csv --agents a.csv"));
    folder.write("out/protocol.toml", PROTOCOL);
    folder.output("experiment m.toml --protocol out/protocol.toml --out out");
    assert_eq!(folder.read("out/protocol.toml"), PROTOCOL);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_mode_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let names = ["w.teem", "a.csv", "s.csv", "p.png", "v.mp4"];
    for name in names {
        folder.write(name, "");
        std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(0o600)).unwrap();
    }
    symlink("v.mp4", folder.path("link.mp4")).unwrap();
    let files = "--save w.teem --agents a.csv --stats s.csv --screenshot p.png --video link.mp4";
    folder.output(&format!("run {TINY} --size 32x32 {files}"));
    for name in names {
        let found = folder.path(name).metadata().unwrap();
        assert!(found.len() > 0 && found.permissions().mode() & 0o777 == 0o600, "{name}");
    }
    let left = folder.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(left.filter(|name| name.to_string_lossy().starts_with(".teem")).count(), 0);
}

#[test]
fn a_dash_is_stdout_which_then_holds_nothing_else() {
    let folder = Folder::new();
    for flag in ["--agents", "--stats", "--save", "--screenshot"] {
        let run = |path| folder.command(&format!("run {TINY} --size 32x32 {flag} {path}")).output();
        let (piped, _) = (run("-").unwrap(), run("file"));
        assert_eq!(piped.stdout, std::fs::read(folder.path("file")).unwrap(), "{flag}");
        assert!(String::from_utf8_lossy(&piped.stderr).contains("state hash"));
    }
    serde_json::from_str::<serde_json::Value>(&folder.output(&format!("run {TINY} --trace -")))
        .unwrap();
    assert_eq!(folder.output(&format!("run {TINY} --timings -")).lines().count(), 3);
    let page = folder.output(&format!("bench {TINY} --warmup 0 --report -"));
    assert!(page.starts_with("<!DOCTYPE html>") && page.ends_with("</html>\n"));

    folder.refuses("run circles --agents - --json", &["stdout", "--json"]);
    folder.refuses("run circles --agents - --stats -", &["stdout", "another output"]);
    folder.refuses("run circles --save - --checkpoint-every 5", &["needs a file"]);
    folder.refuses("sweep circles --out -", &["name a folder"]);
    assert!(!folder.path("-").exists());

    folder.write("points.csv", "x,y,z\n1,2,3");
    let mut piped = folder.command("run circles --steps 0 --start - --agents -");
    piped.stdin(std::fs::File::open(folder.path("points.csv")).unwrap());
    assert!(crate::stdout(&mut piped).contains("\n0,1,2,3,"));
}

#[test]
fn a_run_ends_when_its_only_reader_has_gone() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::new();
    let mut command = folder.command("run circles --set width=2 --steps 1e12 --stats -");
    fails(command.stdout(writer), 0, &["stopped after"]);
}

#[test]
fn every_command_and_report_shows_the_worlds_warnings() {
    let folder = Folder::new();
    folder.write("p.toml", PROTOCOL);
    let world = "circles --population 200 --set radius=9 --set neighbours.budget=16";
    let expected = ["width has no effect", " sample"];
    for (arguments, report) in [
        ("run --set width=5 --steps 1", None),
        ("bench --set width=5 --steps 1 --warmup 0 --report b.html", Some("b.html")),
        ("sweep --vary width=5,10 --seeds 1 --steps 1 --out s", Some("s/report.html")),
        ("experiment --set width=5 --protocol p.toml --out e", Some("e/report.html")),
    ] {
        let output = folder.command(&format!("{arguments} {world} --json")).output().unwrap();
        let printed = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        for text in printed.into_iter().chain(report.map(|name| folder.read(name))) {
            assert!(expected.iter().all(|words| text.contains(words)), "{arguments}: {text}");
        }
    }
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let folder = Folder::new();
    for (flag, name) in [
        ("--agents", "a.feather"),
        ("--stats", "s.csv.gz"),
        ("--births", "b.TSV"),
        ("--deaths", "d.json"),
        ("--families", "f.xlsx"),
        ("--lineage", "t.nex"),
        ("--timings", "t.json"),
        ("--trace", "t.csv"),
        ("--screenshot", "p.jpg"),
        ("--save", "s.h5"),
    ] {
        folder.refuses(&format!("run {TINY} {flag} {name}"), &[name, "and not as"]);
    }
    folder.refuses("bench circles --report r.pdf", &["as HTML"]);
    folder.refuses("stress --report r.md", &["as HTML"]);
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
    folder.output(&format!("run {TINY} --stats s.txt --agents a.1 --save s.ckpt"));
}

#[test]
fn the_step_is_filled_into_the_name_of_every_output() {
    let folder = Folder::new();
    let states =
        "--save s{step}.teem --agents a{step}.csv --lineage t{step}.nwk --screenshot p{step}.png";
    let logs = "--stats c{step}.csv --deaths d{step}.csv --trace t{step}.json --video v{step}";
    folder.output(&format!("run {TINY} --size 8x8 --checkpoint-every 1 {states} {logs}"));
    let names = folder.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    assert_eq!(
        names.join(" "),
        "a1.csv a2.csv c0.csv d0.csv p1.png p2.png s1.teem s2.teem t0.json t1.nwk t2.nwk v0"
    );
    folder.refuses("run s1.teem --steps 1 --agents x{step}.csv --stats x2.csv", &["two outputs"]);
    for command in ["bench circles --report {step}.html", "sweep circles --out {step}"] {
        folder.refuses(command, &["no single step"]);
    }
}
