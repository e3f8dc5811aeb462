//! Checks the family tree against theory, and its cost: `cargo bench --bench ancestry [-- SECTION...]`.

#[path = "../common/mod.rs"]
pub mod common;

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use common::{Bench, mean, note};
use serde_json::Value;
use teem::Result;

fn main() -> std::process::ExitCode {
    common::run(&[("theory", theory), ("cost", cost)])
}

/// The summary of `teem run`.
fn run(folder: &Path, arguments: &[&str]) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_teem"));
    let output = command
        .current_dir(folder)
        .args(["run", "--json"])
        .args(arguments)
        .output()
        .expect("teem runs");
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

/// The mean generations back to the ancestor of a pair, and those to that of everyone.
fn coalescence(lineage: &Path, now: f64) -> [f64; 2] {
    let rows: Vec<_> =
        csv::Reader::from_path(lineage).expect("a tree").into_records().flatten().collect();
    let (mut living_below, mut pairs_below) =
        (HashMap::<&str, f64>::new(), HashMap::<&str, f64>::new());
    let (mut sum, mut roots) = (0.0, Vec::new());
    let pairs = |count: f64| count * (count - 1.0) / 2.0;
    // Children come after their parents.
    for row in rows.iter().rev() {
        let (id, parent, age) = (
            &row[0],
            row[1].trim_matches(['[', ']']),
            now - row[2].parse::<f64>().expect("a step"),
        );
        let living = living_below.get(id).unwrap_or(&0.0) + f64::from(&row[3] == "inf");
        sum += age * (pairs(living) - pairs_below.get(id).unwrap_or(&0.0));
        *living_below.entry(parent).or_default() += living;
        *pairs_below.entry(parent).or_default() += pairs(living);
        roots.extend((parent == "NONE").then_some(age));
    }
    assert_eq!((roots.len(), living_below["NONE"]), (1, 64.0), "the run is long enough");
    [sum / pairs(64.0), roots[0]]
}

fn theory(bench: &mut Bench) -> Result<()> {
    let folder = tempfile::tempdir().expect("a folder");
    let world = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/ancestry/wright-fisher.wgsl");
    let of_seed = |seed: u32| {
        run(
            folder.path(),
            &[world, "--seed", &seed.to_string(), "--steps", "1000", "--lineage", "tree.csv"],
        );
        coalescence(&folder.path().join("tree.csv"), 1000.0)
    };
    let times: Vec<_> = (1..=400).map(of_seed).collect();
    for (which, (whose, expected)) in
        [("a pair's", 64.0), ("everyone's", 124.9)].into_iter().enumerate()
    {
        let found = mean(times.iter().map(|times| times[which]));
        let figures = format!(
            "{found:.1} generations to {whose} ancestor over 400 seeds; theory has {expected}"
        );
        bench.require((found / expected - 1.0).abs() < 0.1, figures);
    }
    Ok(())
}

/// Over one survey, in turns, from snapshots of one state with and without a tree. The stages that
/// no watcher runs in serve as each run's clock, since a shared machine's speed drifts.
fn cost(bench: &mut Bench) -> Result<()> {
    let folder = tempfile::tempdir().expect("a folder");
    let run = |arguments: &str| run(folder.path(), &arguments.split(' ').collect::<Vec<_>>());
    let warm_up = "primordial --population 1M --seed 1 --steps 180";
    run(&format!("{warm_up} --save plain.teem"));
    run(&format!("{warm_up} --save tree.teem --families families.csv"));
    let figure = |summary: &Value, pointer: &str| {
        summary.pointer(pointer).and_then(Value::as_f64).unwrap_or(f64::NAN)
    };
    let step = |summary: &Value| {
        let stages = ["grid", "forces", "integrate", "metabolism"]
            .map(|name| figure(summary, &format!("/stages/{name}")));
        figure(summary, "/step_ms/mean") / stages.iter().sum::<f64>()
    };
    let turn = |_| ["plain", "tree"].map(|name| run(&format!("{name}.teem --steps 60")));
    let turns: Vec<_> = (0..3).map(turn).collect();
    let [plain, tree] = &turns[0];
    bench.require(plain["state_hash"] == tree["state_hash"], "the state is the same with the tree");
    let mut ratios: Vec<_> = turns.iter().map(|[plain, tree]| step(tree) / step(plain)).collect();
    ratios.sort_by(f64::total_cmp);
    let (ratio, ms) = (ratios[1], figure(plain, "/step_ms/mean"));
    note(format!(
        "a step of {ms:.0} ms takes {ratio:.3} times as long; the turns are {ratios:.3?}"
    ));
    let bytes = (figure(tree, "/gpu_bytes") - figure(plain, "/gpu_bytes")) / 1e6;
    bench.require(
        bytes <= 100.0,
        format!("{bytes:.1} bytes for each of the million; {} are alive", plain["population"]),
    );
    Ok(())
}
