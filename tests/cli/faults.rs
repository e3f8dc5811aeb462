use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::Folder;

const ENDLESS: &str = "run primordial --population 300 --seed 1 --steps 1e9 --save run.teem";

/// Starts a run, and returns once it has written a checkpoint.
fn checkpointing(folder: &Folder, arguments: &str) -> Child {
    let mut command = folder.command(arguments);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let deadline = Instant::now() + Duration::from_secs(300);
    while !folder.path("run.teem").exists() && Instant::now() < deadline {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(2));
    }
    child
}

#[test]
fn ctrl_c_finishes_the_files_and_prints_the_summary() {
    let folder = Folder::new();
    let child = checkpointing(
        &folder,
        &format!("{ENDLESS} --checkpoint-every 5 --stats stats.csv --trace trace.json --json"),
    );
    assert!(
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -INT {}", child.id()))
            .status()
            .unwrap()
            .success()
    );
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(summary["interrupted"], true);
    assert_eq!(folder.column("stats.csv", "step").last().copied(), summary["step"].as_f64());
    assert_eq!(folder.json("run run.teem --steps 0")["state_hash"], summary["state_hash"]);
    serde_json::from_str::<Value>(&folder.read("trace.json")).unwrap();
}

/// `TEEM_KILLS` asks for more rounds.
#[test]
fn a_kill_at_any_moment_leaves_a_snapshot_that_loads() {
    for round in 0..std::env::var("TEEM_KILLS").map_or(4, |count| count.parse().unwrap()) {
        let folder = Folder::new();
        let mut child = checkpointing(&folder, &format!("{ENDLESS} --checkpoint-every 1"));
        std::thread::sleep(Duration::from_micros(round * 7919 % 40_000));
        child.kill().unwrap();
        child.wait().unwrap();
        teem::Snapshot::load(folder.path("run.teem")).unwrap();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_that_costs_no_other_output() {
    let folder = Folder::new();
    let mut command =
        folder.command("run primordial --steps 1 --save /dev/full --agents agents.csv");
    crate::fails(&mut command, 1, &["/dev/full: No space left"]);
    assert!(folder.column("agents.csv", "id").len() > 2000);

    let mut command = folder
        .command("run circles --population 9 --save /dev/full --checkpoint-every 2 --trace t.json");
    crate::fails(&mut command, 1, &["/dev/full: No space left"]);
    serde_json::from_str::<Value>(&folder.read("t.json")).unwrap();
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(Folder::new().command("show primordial").stdout(writer).status().unwrap().success());
}
