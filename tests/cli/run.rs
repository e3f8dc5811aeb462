use serde_json::Value;

use crate::{Folder, assert_has, stdout};

const SMALL: &str = "primordial --population 300 --seed 3";

#[test]
fn a_run_writes_every_file_and_none_of_them_changes_it() {
    let folder = Folder::new();
    let files = "--stats stats.csv --every 20 --agents agents.csv --screenshot world.png --size 321x180 \
        --timings timings.csv --trace trace.json --save run.teem --checkpoint-every 7";
    let summary = folder.json(&format!("run {SMALL} --steps 50 {files}"));
    assert_has(
        &summary,
        "version world seed step population births deaths/eaten deaths/starvation deaths/old_age refused_births \
         sampled_agents state_hash species/4/name species/4/population species/4/genes/speed adapter/name \
         adapter/backend adapter/driver adapter/device_type step_ms/mean step_ms/p50 step_ms/p95 step_ms/p99 \
         step_ms/max stages gpu_bytes readback_bytes",
    );
    for threads in ["1", "2"] {
        let plain = stdout(
            folder.command(&format!("run {SMALL} --steps 50")).env("LP_NUM_THREADS", threads),
        );
        assert!(plain.contains(summary["state_hash"].as_str().unwrap()));
    }

    assert_eq!(folder.column("stats.csv", "step"), [0.0, 20.0, 40.0, 50.0]);
    let population = summary["population"].as_f64().unwrap();
    assert_eq!(folder.column("stats.csv", "population")[3], population);
    assert_eq!(folder.column("stats.csv", "population_0")[0], 60.0);
    for field in "id x y species vx vy energy size age kills generation parent speed aggression efficiency perception".split(' ') {
        assert_eq!(folder.column("agents.csv", field).len() as f64, population);
    }
    assert!(folder.column("timings.csv", "step").into_iter().eq((1..=50).map(f64::from)));
    assert!(folder.read("timings.csv").starts_with("step,step_ms,spawn_ms,grid_ms,forces_ms,"));
    let trace: Value = serde_json::from_str(&folder.read("trace.json")).unwrap();
    assert_eq!(
        trace["traceEvents"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|event| event["name"] == "step")
            .count(),
        50
    );

    let file = std::io::BufReader::new(std::fs::File::open(folder.path("world.png")).unwrap());
    let mut picture = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; picture.output_buffer_size().unwrap()];
    assert_eq!(
        picture.next_frame(&mut pixels).map(|frame| (frame.width, frame.height)).unwrap(),
        (321, 180)
    );
    let lit =
        pixels.chunks(4).filter(|pixel| pixel[..3].iter().any(|channel| *channel > 100)).count();
    assert!((100..20_000).contains(&lit), "{lit} pixels are lit");

    let resumed = folder.json("run run.teem --steps 10");
    assert_eq!(
        resumed["state_hash"],
        folder.json(&format!("run {SMALL} --steps 60"))["state_hash"]
    );
    assert_ne!(
        resumed["state_hash"],
        folder.json("run run.teem --steps 10 --set food.spawn_rate=0")["state_hash"]
    );
    folder.refuses("run run.teem --population 5", &["snapshot", "--population"]);
    folder.refuses("run run.teem --set world.width=500", &["world.width", "step 0"]);
}

#[test]
fn what_show_prints_runs_as_it_is() {
    let folder = Folder::new();
    let scenario = "craigles/rainbow --population 2k --seed 5 --set swarm.cohesion=7";
    folder.write("mine.toml", folder.output(&format!("show {scenario}")));
    let [from_file, direct] =
        ["mine.toml", scenario].map(|name| folder.json(&format!("run {name} --steps 2")));
    assert_eq!(
        (&from_file["state_hash"], &from_file["population"]),
        (&direct["state_hash"], &2000.into())
    );
    let schema: Value = serde_json::from_str(&folder.output("show primordial --schema")).unwrap();
    assert_eq!(schema["properties"]["mutation"]["properties"]["rate"]["maximum"], 1);
}

#[test]
fn a_drawn_seed_replays_and_zero_steps_are_allowed() {
    let folder = Folder::new();
    let first = folder.json("run circles --population 100 --steps 0");
    let again =
        folder.json(&format!("run circles --population 100 --steps 0 --seed {}", first["seed"]));
    assert_eq!((&first["state_hash"], &first["step"]), (&again["state_hash"], &0.into()));
}

#[test]
fn a_sampled_run_says_what_that_means() {
    let folder = Folder::new();
    folder.write("clump.csv", format!("x,y,z\n{}", "0,0,0\n".repeat(200)));
    let mut command =
        folder.command("run craigles --start clump.csv --steps 1 --set neighbours.budget=50");
    crate::fails(&mut command, 0, &["warning: 200 times", "neighbours.budget", "sample"]);
}

#[test]
fn presets_and_completions_are_listed() {
    let folder = Folder::new();
    let presets = folder.json("presets");
    assert_has(&presets, "0/name 0/world 0/description");
    assert_eq!(presets.as_array().unwrap().len(), folder.output("presets").lines().count());
    assert!(folder.output("completions bash").contains("--checkpoint-every"));
}

#[test]
fn an_automatic_population_is_printed_and_repeats_the_run() {
    let folder = Folder::new();
    let run = "run primordial/continents --seed 1 --steps 2 --size 64x36 --json --population";
    let fitted = folder.command(&format!("{run} auto")).output().unwrap();
    let notes = String::from_utf8(fitted.stderr).unwrap();
    let count = notes.split_once("--population ").expect(&notes).1.split(' ').next().unwrap();
    let [first, again] = [fitted.stdout, folder.output(&format!("{run} {count}")).into()]
        .map(|json| serde_json::from_slice::<Value>(&json).unwrap()["state_hash"].take());
    assert!(first.is_string() && first == again);
}

#[test]
fn a_screenshot_can_be_the_map_but_never_replaces_it() {
    let folder = Folder::new();
    let run = "run primordial/continents --steps 0 --size 32x18";
    folder.output(&format!("{run} --screenshot map.png"));
    folder.output(&format!("{run} --set land.map=map.png"));
    folder.refuses(&format!("{run} --set land.map=map.png --screenshot map.png"), &["map.png"]);
    folder.refuses(&format!("{run} --set land.map=lost.png"), &["land.map", "lost.png"]);
}
