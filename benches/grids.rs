//! Checks `schelling` and `sugarscape` against their sequential versions, and times them beside Mesa:
//! `cargo bench --bench grids [-- SECTION...]`.
//!
//! `speed` needs `pip install -r benches/mesa/requirements.txt`. `TEEM_PYTHON` names a Python other
//! than `python3`. For a quick try, `TEEM_POPULATION` takes the place of a million.

pub mod common;

use std::process::{Command, Stdio};
use std::time::Instant;

use common::{Bench, mean, measure, note};
use serde_json::Value;
use teem::Result;

const SEEDS: std::ops::RangeInclusive<u64> = 101..=120;
const TIMED_STEPS: u64 = 10;
const ROUNDS: usize = 3;
/// Mesa gets no size that would take it longer, with its start.
const PATIENCE_SECONDS: f64 = 60.0;

fn main() -> std::process::ExitCode {
    common::run(&[
        ("schelling", schelling),
        ("sugarscape", sugarscape),
        ("turns", turns),
        ("speed", speed),
    ])
}

/// The mean over the seeds of `alike` at the end, and of the step of that. A run with no end gives NaN.
fn segregation(bench: &Bench, settings: &[(&str, &str)]) -> Result<[f64; 2]> {
    let mut ends = Vec::new();
    for seed in SEEDS {
        let mut simulation = bench.start("schelling", seed, settings)?;
        simulation.step(1000)?;
        let census = simulation.census()?;
        ends.push([measure(&census, "alike"), census.stopped_at.map_or(f64::NAN, |it| it as f64)]);
    }
    Ok([0, 1].map(|index| mean(ends.iter().map(|end| end[index]))))
}

fn schelling(bench: &mut Bench) -> Result<()> {
    let [alike, steps] = segregation(bench, &[])?;
    bench.require((alike - 0.874).abs() < 0.015, format_args!("alike {alike:.3}, expected 0.874"));
    bench.require(
        steps < 100.0,
        format_args!("every run stops by itself, at step {steps:.1} on average"),
    );
    Ok(())
}

/// `gini` and `mean_wealth`, averaged over steps 200 to 500 and so many seeds.
fn wealth(bench: &Bench, turns: u32, seeds: usize) -> Result<[f64; 2]> {
    let mut censuses = Vec::new();
    for seed in SEEDS.take(seeds) {
        let mut simulation = bench.start("sugarscape", seed, &[("turns", &turns.to_string())])?;
        simulation.step(200)?;
        censuses.extend(simulation.record(300, 10)?);
    }
    let wealths = censuses.iter().map(|it| it.field_mean("wealth").unwrap_or(f64::NAN));
    Ok([mean(censuses.iter().map(|it| measure(it, "gini"))), mean(wealths)])
}

/// With the turns of its default, and those of its million.
fn sugarscape(bench: &mut Bench) -> Result<()> {
    for turns in [25, 12] {
        let found = wealth(bench, turns, SEEDS.count())?;
        for (found, (name, expected)) in
            found.into_iter().zip([("gini", 0.475), ("mean_wealth", 50.5)])
        {
            let holds = (found / expected - 1.0).abs() < 0.04;
            bench.require(
                holds,
                format_args!("{turns} turns: {name} {found:.3}, expected {expected}"),
            );
        }
    }
    Ok(())
}

/// What updating in parallel does to the result.
fn turns(bench: &mut Bench) -> Result<()> {
    let mut means = Vec::new();
    for turns in [1, 2, 5, 25] {
        let [gini, mean_wealth] = wealth(bench, turns, 8)?;
        println!("       {turns} turns: gini {gini:.3}, mean_wealth {mean_wealth:.1}");
        means.push(mean_wealth);
    }
    bench.require(
        means.is_sorted(),
        "with more turns, fewer lose a cell to another, and wealth rises",
    );
    Ok(())
}

/// The milliseconds of a step, over the first ones.
fn in_teem(bench: &Bench, world: &str, population: u64) -> Result<f64> {
    let preset = format!("{world}/million");
    let mut simulation = bench.start(&preset, 1, &[("population", &population.to_string())])?;
    // This waits for the founding.
    simulation.census()?;
    let began = Instant::now();
    simulation.step(TIMED_STEPS)?;
    Ok(1e3 * began.elapsed().as_secs_f64() / TIMED_STEPS as f64)
}

/// The same, and the seconds of the whole run.
fn in_mesa(world: &str, population: u64) -> Option<(f64, f64)> {
    let output = Command::new(std::env::var("TEEM_PYTHON").unwrap_or("python3".to_owned()))
        .args([concat!(env!("CARGO_MANIFEST_DIR"), "/benches/mesa/models.py"), "time", world])
        .args(["--population", &population.to_string(), "--steps", &TIMED_STEPS.to_string()])
        .stderr(Stdio::inherit())
        .output();
    let result: Value = serde_json::from_slice(&output.ok()?.stdout).ok()?;
    let step_ms = result["mean_step_ms"].as_f64()?;
    Some((step_ms, result["start_seconds"].as_f64()? + TIMED_STEPS as f64 * step_ms / 1e3))
}

/// The largest population up to `most` that Mesa manages, with its milliseconds.
fn largest_in_mesa(world: &str, most: u64) -> Option<(u64, f64)> {
    let mut population = most.min(1000);
    loop {
        let (step_ms, seconds) = in_mesa(world, population)?;
        if population == most || 2.0 * seconds > PATIENCE_SECONDS {
            return Some((population, step_ms));
        }
        population = most.min(2 * population);
    }
}

fn speed(bench: &mut Bench) -> Result<()> {
    let population = std::env::var("TEEM_POPULATION")
        .map_or(1_000_000, |text| text.parse().expect("TEEM_POPULATION is a whole number"));
    let (worlds, mut times) =
        (["primordial", "schelling", "sugarscape"], [const { Vec::new() }; 3]);
    for _ in 0..ROUNDS {
        for (world, times) in worlds.into_iter().zip(&mut times) {
            times.push(in_teem(bench, world, population)?);
        }
    }
    let medians = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    let [primordial, _, sugarscape] = medians;
    note(format_args!(
        "{population} agents: a step of sugarscape takes {:.2} times Primordial's {primordial:.1} ms",
        sugarscape / primordial
    ));
    for (world, ms) in worlds.into_iter().zip(medians).skip(1) {
        println!("       {world}: {ms:.1} ms a step for {population} agents");
        match largest_in_mesa(world, population) {
            Some((theirs, their_ms)) => println!(
                "       in Mesa: {their_ms:.1} ms for {theirs}, which is {:.0} times as long per agent",
                (their_ms / theirs as f64) / (ms / population as f64)
            ),
            None => bench.require(false, "Mesa did not run; see benches/mesa/requirements.txt"),
        }
    }
    Ok(())
}
