//! What batches of replicates promise: `cargo bench --bench replicates [-- SECTION...]`.
//!
//! The times are those of whole `teem` commands. The sections `host` and `scale` read `/proc`, and
//! so need Linux.

#[allow(dead_code, unused_imports)]
mod common;

use std::fs::{self, File};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use common::{Bench, note};
use serde_json::Value;
use teem::{Ensemble, Error, Result, Scenario};

/// 100 birds at the preset's density.
const FLOCK: &str = "vicsek --set count=100 --set width=5.59";
/// A tenth of the preset's area, with 250 founders.
const POND: &str = "preset = 'primordial'
world = { width = 800, height = 460, capacity = 2000 }
founders.count = 250
food = { spawn_rate = 250, initial = 300, max = 600 }
";
const EVENTS: &str = "
[[events]]
step = 20
set = { 'food.spawn_rate' = 50 }
[[events]]
step = 40
tool = 'erase'
at = [400, 230]
radius = 100
[[events]]
step = 60
add = { x = 10, y = 10 }
";

fn main() -> ExitCode {
    common::run(&[
        ("presets", presets),
        ("starts", starts),
        ("flock", flock),
        ("dispatches", dispatches),
        ("host", host),
        ("scale", scale),
    ])
}

fn failed(cause: impl ToString) -> Error {
    Error::Failed(cause.to_string())
}

/// What a command printed, and what it took.
struct Ran {
    summary: Value,
    seconds: f64,
    /// The CPU time of its main thread. A software driver does the GPU's work on others.
    host_ms: f64,
    peak_mb: f64,
}

/// A folder to run commands in, which holds `pond.toml`.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Result<Self> {
        let desk = Self(tempfile::tempdir().map_err(failed)?);
        desk.write("pond.toml", POND).map(|()| desk)
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        fs::write(self.0.path().join(name), text).map_err(failed)
    }

    fn teem(&self, arguments: &str) -> Result<Ran> {
        let [out, notes] = ["stdout", "stderr"].map(|name| self.0.path().join(name));
        let mut command = Command::new(env!("CARGO_BIN_EXE_teem"));
        command.args(arguments.split(' ')).arg("--json").current_dir(&self.0).stdin(Stdio::null());
        command.stdout(File::create(&out).map_err(failed)?);
        command.stderr(File::create(&notes).map_err(failed)?);
        let began = Instant::now();
        let mut child = command.spawn().map_err(failed)?;
        let read = |name| fs::read_to_string(format!("/proc/{}/{name}", child.id())).ok();
        let number = |text: &str| text.split_whitespace().next()?.parse::<f64>().ok();
        let mut peak_mb = f64::NAN;
        // A process that has ended has no memory, and keeps its times until it is waited for.
        while let Some(kb) = read("status").and_then(|all| number(all.split_once("VmHWM:")?.1)) {
            peak_mb = kb / 1e3;
            std::thread::sleep(Duration::from_millis(10));
        }
        let host_ms =
            read("schedstat").and_then(|all| number(&all)).map_or(f64::NAN, |ns| ns / 1e6);
        if !child.wait().map_err(failed)?.success() {
            let notes = fs::read_to_string(notes).map_err(failed)?;
            return Err(failed(format!("teem {arguments}: {notes}")));
        }
        let seconds = began.elapsed().as_secs_f64();
        let summary = serde_json::from_slice(&fs::read(out).map_err(failed)?).map_err(failed)?;
        Ok(Ran { summary, seconds, host_ms, peak_mb })
    }

    /// In a new folder `out`.
    fn sweep(&self, arguments: &str) -> Result<Ran> {
        fs::remove_dir_all(self.0.path().join("out")).ok();
        self.teem(&format!("sweep {arguments} --seed 1 --out out"))
    }

    fn lone_hash(&self, arguments: &str) -> Result<String> {
        let summary = self.teem(&format!("run {arguments}"))?.summary;
        summary["state_hash"].as_str().map(str::to_owned).ok_or_else(|| failed("no state hash"))
    }
}

/// Equal hashes would prove nothing of replicates that ran one by one.
fn were_batched(warnings: &str) -> bool {
    !warnings.contains("one by one")
}

fn presets(bench: &mut Bench) -> Result<()> {
    const STEPS: u64 = 60;
    let desk = Desk::new()?;
    for preset in Scenario::preset_names() {
        let mut scenario = Scenario::preset(preset)?;
        // Four worlds of a million would not share a buffer on every adapter.
        let size = if preset.ends_with("million") { " --population 5000" } else { "" };
        if !size.is_empty() {
            scenario.set("population", 5000)?;
        }
        let mut scenarios = vec![scenario; 4];
        for (scenario, seed) in scenarios.iter_mut().zip(1..) {
            scenario.set("seed", seed)?;
        }
        let mut ensemble = Ensemble::new(&bench.gpu, &scenarios)?;
        ensemble.step(STEPS)?;
        let mut equal = 0;
        for (hash, seed) in ensemble.state_hashes()?.into_iter().zip(1..) {
            let alone = desk.lone_hash(&format!("{preset}{size} --seed {seed} --steps {STEPS}"))?;
            equal += usize::from(hash.is_some_and(|hash| format!("{hash:016x}") == alone));
        }
        let births: u64 = ensemble.census()?.iter().flatten().map(|census| census.births).sum();
        bench.require(
            equal == 4 && were_batched(&ensemble.warnings()?.concat()),
            format_args!(
                "{preset}{size}: {equal} of 4 hashes are those of lone runs; {births} births"
            ),
        );
    }
    Ok(())
}

/// Sweeps whose runs differ in a value too.
fn starts(bench: &mut Bench) -> Result<()> {
    let desk = Desk::new()?;
    desk.write("events.toml", &format!("{POND}{EVENTS}"))?;
    desk.teem("run pond.toml --seed 9 --steps 100 --save pond.teem --agents agents.csv")?;
    desk.write("founders.toml", &format!("start_from = 'agents.csv'\n{POND}"))?;
    for (what, world, key, values) in [
        ("births", "pond.toml", "founders.count", "100,400"),
        ("a lattice", "wolf-sheep --set count=500", "regrowth", "0.002,0.02"),
        ("grids of two sizes", FLOCK, "radius", "0.5,1.5"),
        ("events", "events.toml", "drives.hunt", "0.1,2"),
        ("a snapshot as the start", "pond.teem", "drives.hunt", "0.1,2"),
        ("founders from a file", "founders.toml", "drives.hunt", "0.1,2"),
    ] {
        let swept = desk.sweep(&format!("{world} --vary {key}={values} --seeds 3 --steps 200"))?;
        let table = csv::Reader::from_path(desk.0.path().join("out/runs.csv")).map_err(failed)?;
        let (mut equal, mut births) = (0, 0.0);
        for row in table.into_deserialize::<std::collections::HashMap<String, String>>() {
            let row = row.map_err(failed)?;
            let own = format!("--set {key}={} --seed {} --steps 200", row[key], row["seed"]);
            equal += usize::from(desk.lone_hash(&format!("{world} {own}"))? == row["state_hash"]);
            births += row["births"].parse::<f64>().map_err(failed)?;
        }
        let batches = fs::read_dir(desk.0.path().join("out/runs")).map_err(failed)?.count();
        bench.require(
            equal == 6 && batches == 1 && were_batched(&swept.summary["warnings"].to_string()),
            format_args!(
                "{what}: {equal} of 6 hashes are those of lone runs; {batches} batch, {births} births"
            ),
        );
    }
    Ok(())
}

fn flocks(runs: u32, steps: u32) -> String {
    format!("{FLOCK} --vary noise=1..2:100 --seeds {} --steps {steps}", runs / 100)
}

fn flock(_: &mut Bench) -> Result<()> {
    let desk = Desk::new()?;
    let whole = "run vicsek --set count=100k --set width=176.8 --set noise=1.5 --seed 1 --steps";
    // These fill the driver's shader cache.
    desk.sweep(&flocks(100, 1))?;
    desk.teem(&format!("{whole} 1"))?;
    let swept = desk.sweep(&flocks(1000, 600))?.seconds;
    let alone = desk.teem(&format!("{whole} 600"))?.seconds;
    note(format_args!(
        "600 steps: 1,000 runs of 100 birds {swept:.1} s, one world of 100,000 {alone:.1} s; \
             {:.2} times",
        swept / alone
    ));
    Ok(())
}

fn dispatches(bench: &mut Bench) -> Result<()> {
    let desk = Desk::new()?;
    let measure = |count: u32| {
        desk.teem(&format!("bench primordial --replicates {count} --warmup 0 --steps 2 --seed 1"))
    };
    let [one, many] = [measure(1)?.summary, measure(1000)?.summary];
    let [own, all] = [&one, &many].map(|summary| &summary["dispatches_per_step"]);
    bench.require(
        many["replicates"] == 1000 && own.is_number() && own == all,
        format_args!(
            "Primordial: {all} dispatches a step for 1,000 worlds, and {own} for one; {:.0} \
             world-steps a second",
            many["world_steps_per_second"].as_f64().unwrap_or(f64::NAN)
        ),
    );
    Ok(())
}

/// With filing, merging and the report. In 60 steps a run has all its 61 censuses.
fn host(_: &mut Bench) -> Result<()> {
    let desk = Desk::new()?;
    for (name, world, key) in
        [("vicsek", FLOCK, "noise"), ("Primordial", "pond.toml", "drives.hunt")]
    {
        // The second finds its shaders in the driver's cache, and shows what any sweep costs.
        let few = || desk.sweep(&format!("{world} --vary {key}=1,2 --seeds 4 --steps 60"));
        let fixed = few().and_then(|_| few())?.host_ms;
        for (values, seeds) in [(100, 10), (1000, 1)] {
            let vary = format!("--vary {key}=1..2:{values} --seeds {seeds}");
            let all = desk.sweep(&format!("{world} {vary} --steps 60"))?.host_ms;
            let each = (all - fixed) / f64::from(values * seeds - 8);
            note(format_args!(
                "{name}, {values} values by {seeds} seeds: {each:.2} ms for each further run; \
                     {all:.0} ms in all, and {fixed:.0} ms for 8 runs"
            ));
        }
    }
    Ok(())
}

/// The runs are short, so that the GPU's time does not hide the host's.
fn scale(bench: &mut Bench) -> Result<()> {
    let desk = Desk::new()?;
    desk.sweep(&flocks(100, 1))?;
    let [small, large] = [desk.sweep(&flocks(1000, 60))?, desk.sweep(&flocks(10_000, 60))?];
    note(format_args!(
        "10,000 runs {:.1} s, 1,000 runs {:.1} s; {:.1} times",
        large.seconds,
        small.seconds,
        large.seconds / small.seconds
    ));
    bench.require(
        large.peak_mb <= 1.25 * small.peak_mb,
        format_args!(
            "peak memory {:.0} MB and {:.0} MB; {:.2} times, of at most 1.25",
            large.peak_mb,
            small.peak_mb,
            large.peak_mb / small.peak_mb
        ),
    );
    Ok(())
}
