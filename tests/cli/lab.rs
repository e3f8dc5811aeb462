//! `teem experiment` and `teem sweep`, through the binary.

#[cfg(feature = "assistant")]
#[path = "../../src/lab/assistant/mock.rs"]
mod mock;

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::tempdir;

/// A world with few shaders and few agents, for tests of what is around a world.
const SMALL: &str = "circles --population 60";
const MARKUP: &str = "<script>alert(1)</script>";

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = crate::command_in(folder, arguments);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Checks the exit status, and returns stdout as JSON, if it is that, and stderr.
#[track_caller]
fn ended(output: std::io::Result<Output>, status: i32) -> (Value, String) {
    let output = output.unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(status), "{notes}");
    (serde_json::from_slice(&output.stdout).unwrap_or_default(), notes)
}

#[track_caller]
fn teem(folder: &Path, arguments: &str, status: i32) -> (Value, String) {
    ended(command(folder, arguments).output(), status)
}

fn text(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

fn rows(folder: &Path, name: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(folder.join(name)).unwrap().deserialize().map(Result::unwrap).collect()
}

fn write_protocol(folder: &Path, settings: &str) {
    fs::write(folder.join("p.toml"), format!("hypothesis = '{MARKUP}'\n{settings}")).unwrap();
}

#[test]
fn halving_the_food_lowers_the_population() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    // A tenth of the default world, with lives that are short and costly so that food tells soon.
    let world = "preset = 'primordial'\nworld = { width = 800, height = 460, capacity = 2000 }\n\
                 founders = { count = 250, max_energy = 10 }\noases.count = 0\nupkeep.base = 6\n\
                 food = { spawn_rate = 500, initial = 50, max = 300 }";
    fs::write(folder.join("world.toml"), world).unwrap();
    write_protocol(
        folder,
        "duration_seconds = 3\nreplicates = 3\nmetrics = ['population']\n\
         changes.food.spawn_rate = 250",
    );
    let arguments = "experiment world.toml --seed 1 --protocol p.toml --out out --json";
    let (summary, _) = teem(folder, arguments, 0);
    assert_eq!(summary["protocol"]["changes"]["food.spawn_rate"], 250);
    let effect = &summary["effects"][0];
    assert!(effect["verdict"] == "lower" && effect["percent"].as_f64() < Some(-10.0), "{effect}");

    let ends = rows(folder, "out/end.csv");
    let alive = |row: usize| ends[row]["population"].parse::<f64>().unwrap();
    let difference = [0, 2, 4].map(|row| alive(row + 1) - alive(row)).iter().sum::<f64>() / 3.0;
    let filed: f64 = rows(folder, "out/effects.csv")[0]["difference"].parse().unwrap();
    assert!((filed - difference).abs() < 1e-9 && effect["difference"] == filed);
    assert_eq!(rows(folder, "out/start.csv")[0]["population"], "250");
    assert_eq!(rows(folder, "out/series.csv").pop().unwrap()["population"], ends[5]["population"]);
    let report = text(folder, "out/report.html");
    assert!(report.contains("<svg") && report.contains("&lt;script&gt;"));
    assert!(!report.contains("<script"));
}

#[test]
fn a_treatment_that_changes_nothing_has_exactly_no_effect() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    write_protocol(
        folder,
        "warmup_seconds = 0.1\nduration_seconds = 0.2\nreplicates = 2\n\
         metrics = ['population', 'food', 'mean_speed']\nchanges.food.spawn_rate = 2500",
    );
    let arguments = "experiment primordial --population 200 --protocol p.toml --out out --json";
    let (summary, _) = teem(folder, arguments, 0);
    assert_eq!(summary["start_step"], 6);
    for metric in 0..3 {
        let effect = &summary["effects"][metric];
        assert!(["difference", "ci95_low", "ci95_high"].iter().all(|key| effect[key] == 0.0));
    }
    let ends = rows(folder, "out/end.csv");
    let [a, b, c, d] = [0, 1, 2, 3].map(|row| &ends[row]["state_hash"]);
    assert!(a == b && c == d && a != c);
}

#[test]
fn bad_input_is_refused_before_any_work() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    for (arguments, why) in [
        ("experiment --out out", "--protocol"),
        ("experiment --protocol absent.toml --out out", "absent.toml"),
        ("experiment circles --protocol primordial-half-food --out out", "unknown key"),
        ("experiment --protocol primordial-half-food --out file", "cannot write in file"),
        ("experiment --ask why --out out", "nothing was sent"),
        ("sweep --vary mutation.rate=0,7 --out out", "from 0 to 1"),
        ("sweep --vary mutation.rate=0 --vary mutation.rate=1 --out out", "twice"),
        ("sweep --seeds 1e9 --out out", "at most"),
        ("sweep --shard 0/3 --out out", "from 1 to N"),
    ] {
        let (_, notes) = teem(folder.path(), arguments, 2);
        assert!(notes.contains(why) && !notes.contains("adapter:"), "{arguments}: {notes}");
        assert!(!folder.path().join("out").exists(), "{arguments}");
    }
}

#[test]
fn three_shards_give_the_rows_of_the_whole_sweep() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let sweep = format!(
        "sweep {SMALL} --vary radius=1..2:2 --vary strength=0.1,0.2 --seeds 2 --steps 3 --json"
    );
    // They start together and have no seed, so they must agree on one.
    let start = |k| command(folder, &format!("{sweep} --out split --shard {k}/3")).spawn().unwrap();
    let shards = [1, 2, 3].map(start).map(|shard| ended(shard.wait_with_output(), 0));
    assert!(shards[2].1.contains("2 of 8 runs to do"));
    let (merged, notes) = teem(folder, &format!("{sweep} --out split"), 0);
    assert!(merged["finished"] == 8 && !notes.contains("adapter:"), "{notes}");

    teem(folder, &format!("{sweep} --out whole --seed {}", merged["seed"]), 0);
    assert_eq!(text(folder, "split/runs.csv"), text(folder, "whole/runs.csv"));
    let last = rows(folder, "whole/runs.csv").pop().unwrap();
    let settings = format!("--set radius=2 --set strength=0.2 --seed {}", last["seed"]);
    let (alone, _) = teem(folder, &format!("run {SMALL} {settings} --steps 3 --json"), 0);
    assert_eq!(alone["state_hash"], last["state_hash"]);
}

#[test]
fn a_sweep_outlives_a_failed_run_and_resumes() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let sweep = "sweep circles --vary population=40,1e9,50 --out out --json";
    let (summary, notes) = teem(folder, &format!("{sweep} --seeds 1 --steps 2"), 1);
    assert!(summary["finished"] == 2 && notes.contains("1 of 3 runs failed"), "{notes}");
    let before = rows(folder, "out/runs.csv");
    assert!(before[1]["status"] == "failed" && before[1]["error"].contains("does not fit"));
    assert_eq!([&before[2]["set_population"], &before[2]["population"]], ["50", "50"]);

    // The failed run, and three with the new seed.
    let (_, notes) = teem(folder, &format!("{sweep} --seeds 2 --steps 2"), 1);
    assert!(notes.contains("4 of 6 runs to do"), "{notes}");
    assert_eq!(rows(folder, "out/runs.csv")[4]["state_hash"], before[2]["state_hash"]);

    let table = text(folder, "out/runs.csv");
    for other in ["--steps 3", "--steps 2 --set radius=1", "--steps 2 --seed 1e10"] {
        assert!(teem(folder, &format!("{sweep} {other}"), 2).1.contains("holds a sweep"));
    }
    assert_eq!(text(folder, "out/runs.csv"), table);
}

#[test]
fn a_sweep_keeps_every_metric_over_time_and_its_report_begins_with_those_named() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let sweep = "sweep wolf-sheep --set count=300 --vary sheep.upkeep=0,0.1 --vary regrowth=0,0.01 --seeds 1 --seed 1 --steps 20 --out out --json";
    assert!(
        teem(folder, &format!("{sweep} --metrics births.mean"), 2).1.contains("write births.rate")
    );
    teem(folder, &format!("{sweep} --metrics mean_energy.mean,deaths_starvation.rate"), 0);
    let (runs, series) = (rows(folder, "out/runs.csv"), rows(folder, "out/series.csv"));
    assert_eq!(series.len(), 4 * 21);
    for (run, samples) in runs.iter().zip(series.chunks(21)) {
        for name in ["run", "sheep.upkeep", "seed", "step", "mean_energy_sheep", "grass"] {
            assert_eq!(samples[20][name], run[name]);
        }
        assert_eq!(run["deaths_starvation.rate"] == "0", run["sheep.upkeep"] == "0");
    }
    let report = text(folder, "out/report.html");
    let headings = [
        "mean_energy over time",
        "mean_energy.mean by sheep.upkeep and regrowth",
        "deaths_starvation.rate over time",
        "population over time",
    ];
    assert!(
        headings.map(|heading| report.find(&format!("<h2>{heading}")).expect(heading)).is_sorted()
    );
}

#[cfg(feature = "assistant")]
#[test]
fn a_models_protocol_waits_for_a_yes_and_its_words_stay_text() {
    use mock::{Mock, chat, response};

    const KEY: &str = "kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk";
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let protocol = serde_json::json!({
        "hypothesis": MARKUP,
        "changes": [{ "key": "strength", "value": 0.5 }],
        "duration_seconds": 1,
        "replicates": 2,
        "metrics": ["population"],
    });
    let design = chat(&protocol.to_string(), "stop");
    let analysis = chat(&format!("{MARKUP} It rose by 4242. {KEY}"), "stop");
    let mock = Mock::new(vec![design.clone(), response(401, "", "no"), design, analysis]);
    let run = |flags: &str, status| {
        let mut command = command(folder, &format!("experiment {SMALL} {flags} --json"));
        command.env("TEEM_ENDPOINT", &mock.address).env("TEEM_MODEL", "mock");
        command.env("TEEM_API_KEY", KEY).env("RUST_LOG", "ureq=trace");
        let (summary, notes) = ended(command.output(), status);
        assert!(!notes.contains(&KEY[..12]), "{notes}");
        (summary, notes)
    };

    let (_, notes) = run("--ask why --out held", 0);
    assert!(notes.contains("strength = 0.5") && notes.contains("It has not run"), "{notes}");
    assert!(
        ["report.html", "protocol.toml"]
            .iter()
            .all(|file| !folder.join("held").join(file).exists())
    );

    // The analysis fails, and the results are kept.
    let (summary, _) = run("--protocol held/design.toml --analyse --out held", 1);
    assert_eq!(summary["replicates"], 2);
    assert!(text(folder, "held/report.html").contains("Written by the language model mock"));

    let (summary, _) = run("--ask why --yes --out out", 0);
    assert_eq!(summary["effects"][0]["difference"], 0.0);
    let results = mock.received()[3].1["messages"][1]["content"].to_string();
    assert!(results.contains("population | 60 | 60 | 60 | 0 | 0 to 0"), "{results}");
    let report = text(folder, "out/report.html");
    assert!(report.contains("<blockquote>&lt;script&gt;alert(1)&lt;/script&gt; It rose by 4242."));
    assert!(!report.contains("<script") && !report.contains(KEY));
}

#[test]
fn a_fault_costs_no_finished_pair_or_run_and_is_told_by_its_seed() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let world = "//! @space(9, 9) @founders(1)
        struct Params { /// @default(0)
            risk: f32 }
        struct Agent { position: vec2f, e: f32 }
        fn found() -> Agent { return Agent(random_position(), 1.0); }
        fn act(me: ptr<function, Agent>) { me.e = sqrt(random() - params.risk); }";
    fs::write(folder.join("w.wgsl"), world).unwrap();
    let settings = "duration_seconds = 0.02\nreplicates = 200\nmetrics = ['mean_e']";
    write_protocol(folder, &format!("{settings}\nchanges.risk = 0.05"));
    let (summary, notes) =
        teem(folder, "experiment w.wgsl --seed 1 --protocol p.toml --out e --json", 2);
    let done = summary["replicates"].as_u64().unwrap() as usize;
    assert_eq!(rows(folder, "e/end.csv").len(), 2 * done);
    let place = format!("the treatment of replicate {0}, seed {0}: w.wgsl", done + 1);
    assert!(notes.contains(&format!("error: {place}")), "{notes}");
    assert!(text(folder, "e/report.html").contains(&place));

    let (_, notes) =
        teem(folder, "sweep w.wgsl --seed 1 --vary risk=0,2 --seeds 2 --steps 1 --out s", 1);
    assert!(notes.contains("error: 2 of 4 runs failed; the first was risk=2 seed=1"), "{notes}");
    assert_eq!(rows(folder, "s/runs.csv").iter().filter(|row| row["status"] == "ok").count(), 2);
}

#[test]
fn an_automatic_population_is_that_of_the_folder() {
    let folder = tempdir().unwrap();
    let sweep = |more: &str| {
        teem(folder.path(), &format!("sweep circles --steps 1 --out s --json {more}"), 0)
    };
    sweep("--population 61 --seeds 1");
    let (summary, notes) = sweep("--population auto --seeds 2");
    assert!(summary["settings"]["population"] == 61 && notes.contains("1 of 2 runs to do"));
}

/// Each has `litter` children in every step, and the rules have a fault if `risk` is over 1.
const BREEDERS: &str = "//! @space(9, 9) @founders(4)
    struct Params { /// @default(0)
        risk: f32,
        /// @default(0) @range(0, 9)
        litter: u32 }
    struct Agent { position: vec2f, e: f32 }
    fn found() -> Agent { return Agent(random_position(), 1.0); }
    fn act(me: ptr<function, Agent>) { me.e = sqrt(1.0 + random() - 2.0 * params.risk); breed(params.litter); }";

fn breeders() -> crate::Folder {
    let folder = crate::Folder::new();
    folder.write("w.wgsl", BREEDERS);
    folder
}

#[test]
fn a_design_keeps_its_order_and_each_row_has_the_bits_of_a_lone_run() {
    let scratch = breeders();
    let folder = scratch.0.path();
    scratch.write("d.csv", ";risk;litter\n0;0,25;1\n1;7;0\n2;0,25;1\n3;0;0\n4;0,125;2\n");
    let sweep = "sweep w.wgsl --design d.csv --seed 10 --steps 3 --metrics mean_e --out s";
    let (_, notes) = teem(folder, sweep, 1);
    assert!(notes.contains("1 of 5 runs failed; the first was litter=0 risk=7 seed=11"), "{notes}");
    assert_eq!(fs::read_dir(folder.join("s/runs")).unwrap().count(), 1);
    let runs = rows(folder, "s/runs.csv");
    assert_eq!(scratch.column("s/runs.csv", "row"), [1.0, 2.0, 3.0, 4.0, 5.0]);
    for row in [0, 2, 4].map(|row| &runs[row]) {
        let [risk, litter, seed] = ["risk", "litter", "seed"].map(|name| &row[name]);
        let own = format!("--set risk={risk} --set litter={litter} --seed {seed} --steps 3");
        assert_eq!(scratch.json(&format!("run w.wgsl {own}"))["state_hash"], row["state_hash"]);
    }
    assert_ne!(runs[0]["state_hash"], runs[2]["state_hash"]);
    let report = text(folder, "s/report.html");
    assert!(report.contains("<h2>mean_e by risk") && report.contains("<td>+1.00</td>"), "{report}");

    scratch.write("d.csv", scratch.read("d.csv").replace("1;7;0", "1;0;0") + "5;0;1\n");
    assert!(teem(folder, sweep, 0).1.contains("2 of 6 runs to do"));
    scratch.write("d.csv", "risk,litter\n0,1\n0,10\n");
    let words = ["d.csv: row 2 (line 3), column litter", "from 0 to 9"];
    scratch.refuses("sweep w.wgsl --design d.csv --out new", &words);
    assert!(!folder.join("new").exists());
}

#[test]
fn shards_on_other_disks_merge_with_their_pictures_and_no_gpu() {
    let scratch = breeders();
    let folder = scratch.0.path();
    let sweep = "sweep w.wgsl --vary litter=0,1 --vary risk=0,0.1,0.2 --seeds 2 --seed 1 --steps 2";
    teem(folder, &format!("{sweep} --out a --shard 1/3"), 0);
    // Of its four runs, two are the first of their setting.
    let (_, notes) = teem(folder, &format!("{sweep} --out a --shard 1/3 --pictures"), 0);
    assert!(notes.contains("2 of 12 runs to do"), "{notes}");
    for shard in [2, 3] {
        teem(folder, &format!("{sweep} --out b --shard {shard}/3 --pictures"), 0);
    }
    for file in fs::read_dir(folder.join("b/runs")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.join("a/runs").join(file.file_name())).unwrap();
    }
    teem(folder, &format!("{sweep} --out a --pictures --adapter absent"), 0);
    let report = text(folder, "a/report.html");
    assert_eq!(report.matches("data:image/png;base64,iVBOR").count(), 6);
    assert!(report.contains("repeat(3,") && report.contains(">litter = 1\nrisk = 0.2<"));
}

#[test]
fn runs_that_crowd_each_other_out_are_done_again() {
    let scratch = breeders();
    let sweep =
        "sweep w.wgsl --set litter=1 --seeds 8 --seed 1 --steps 13 --gpu-memory 8MB --out s";
    assert_eq!(scratch.json(sweep)["finished"], 8);
    assert!(fs::read_dir(scratch.path("s/runs")).unwrap().count() > 1);
    let alone = scratch.json("run w.wgsl --set litter=1 --seed 8 --steps 13");
    assert_eq!(alone["state_hash"], rows(scratch.0.path(), "s/runs.csv")[7]["state_hash"]);
}

#[test]
fn a_sweep_that_is_killed_keeps_the_batches_that_had_ended() {
    let scratch = breeders();
    let folder = scratch.0.path();
    let sweep = "sweep w.wgsl --seeds 5000 --seed 1 --steps 1 --out s --json";
    let mut running = command(folder, sweep).spawn().unwrap();
    let has_a_batch = || {
        let mut files = fs::read_dir(folder.join("s/runs")).into_iter().flatten().flatten();
        files.any(|file| file.path().extension().is_some_and(|ending| ending == "batch"))
    };
    while !has_a_batch() && running.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    running.kill().and_then(|()| running.wait()).unwrap();
    let (summary, notes) = teem(folder, sweep, 0);
    assert!(!notes.contains("5000 of 5000 runs to do") && notes.lines().count() < 9, "{notes}");
    assert_eq!(summary["finished"], 5000);
    let alone = scratch.json("run w.wgsl --seed 1 --steps 1");
    assert_eq!(alone["state_hash"], rows(folder, "s/runs.csv")[0]["state_hash"]);
}

#[test]
fn sweeps_and_experiments_cope_with_a_run_that_ends_early() {
    let folder = crate::Folder::new();
    folder.write(
        "fuse.wgsl",
        "//! @space(9, 9) @founders(5)
        struct Params { length: f32, /// @default(10)
        }
        struct Agent { position: vec2f }
        struct Globals { burnt: f32 }
        fn found() -> Agent { return Agent(random_position()); }
        fn act() {}
        fn update_globals(globals: ptr<function, Globals>) {
            globals.burnt += 1;
            if globals.burnt >= params.length { stop(); }
        }",
    );
    let sweep = folder.json(
        "sweep fuse.wgsl --vary length=7,50,500 --seeds 2 --seed 1 --steps 120 --metrics stopped_at --out s",
    );
    assert!(sweep["warnings"].to_string().contains("the rules ended 4 of 6 runs"), "{sweep}");
    assert_eq!(folder.column("s/runs.csv", "step"), [7.0, 7.0, 50.0, 50.0, 120.0, 120.0]);
    assert_eq!(folder.column("s/runs.csv", "burnt.mean"), [3.5, 3.5, 25.0, 25.0, 60.0, 60.0]);
    assert_eq!(folder.column("s/series.csv", "step")[..6], [0.0, 2.0, 4.0, 6.0, 7.0, 0.0]);
    let runs = folder.read("s/runs.csv");
    let mut rows = runs.lines().map(|row| row.split(',').collect::<Vec<_>>());
    let column = rows.next().unwrap().iter().position(|name| *name == "stopped_at").unwrap();
    assert_eq!(rows.map(|row| row[column]).collect::<Vec<_>>(), ["7", "7", "50", "50", "", ""]);

    let protocol = |warmup: f64| {
        let text =
            "hypothesis = 'h'\nduration_seconds = 1\nreplicates = 2\nmetrics = ['stopped_at']";
        folder
            .write("p.toml", format!("warmup_seconds = {warmup}\n{text}\n[changes]\nlength = 25"));
    };
    protocol(0.1);
    let experiment = folder.json("experiment fuse.wgsl --seed 1 --protocol p.toml --out e");
    assert_eq!(experiment["effects"][0]["difference"], 15.0);
    assert!(experiment["cautions"].to_string().contains("The rules ended 4 of 4 runs"));
    protocol(1.0);
    folder.refuses("experiment fuse.wgsl --protocol p.toml --out f", &["ended the run in step 10"]);
}
