//! Checks that swimming evolves in `bodies` and not in its controls, and reports what becomes of
//! fins: `cargo bench --bench bodies [-- SECTION...]`.

pub mod common;

use common::{Bench, measure, over_seeds, paired, report};
use teem::Result;

/// Every control must stay below this speed, and swimmers must pass five times as much.
const DRIFT: f64 = 0.01;
const CONTROLS: [(&str, (&str, &str)); 3] = [
    ("no muscles", ("muscle", "0")),
    ("the same drag along and across", ("drag_along", "0.6")),
    ("no mutation", ("mutation", "0")),
];

fn main() -> std::process::ExitCode {
    common::run(&[
        ("swimming", swimming),
        ("controls", controls),
        ("hunting", hunting),
        ("fins", fins),
    ])
}

/// For each of so many seeds at step 20,000: the share in bodies, the size, the speed and the cells.
fn evolved(bench: &Bench, seeds: u64, settings: &[(&str, &str)]) -> Result<[Vec<f64>; 4]> {
    over_seeds(seeds, ["in_bodies", "body_size", "speed", "cells"], |seed| {
        let mut sea = bench.start("bodies", seed, settings)?;
        sea.step(20_000)?;
        let census = sea.census()?;
        let [share, size, speed] =
            ["in_bodies", "body_size", "speed"].map(|name| measure(&census, name));
        Ok([share, size, speed, census.population.into()])
    })
}

fn swimming(bench: &mut Bench) -> Result<()> {
    let [shares, sizes, speeds, _] = evolved(bench, 10, &[])?;
    report("size of a cell's body", &sizes);
    report("speed", &speeds);
    let swim = paired(&shares, &speeds, |share, speed| share > 0.8 && speed > 5.0 * DRIFT);
    bench.require_share(&format!("over 0.8 are in bodies, at over {}", 5.0 * DRIFT), 9, swim);
    Ok(())
}

fn controls(bench: &mut Bench) -> Result<()> {
    for (name, setting) in CONTROLS {
        let [_, _, speeds, _] = evolved(bench, 2, &[setting])?;
        let drift = speeds.iter().map(|speed| *speed < DRIFT);
        bench.require_share(&format!("with {name}, the speed is under {DRIFT}"), 2, drift);
    }
    Ok(())
}

fn hunting(bench: &mut Bench) -> Result<()> {
    let [_, sizes, speeds, _] = evolved(bench, 2, &[("hunting", "false")])?;
    report("size of a cell's body without hunting", &sizes);
    report("speed without hunting", &speeds);
    Ok(())
}

/// The control's fins cost as much, and do nothing.
fn fins(bench: &mut Bench) -> Result<()> {
    let names = ["fore_fins", "tail_fins", "speed"];
    let evolved = |grip| {
        println!("       fin_grip = {grip}");
        over_seeds(3, names, |seed| {
            let mut sea = bench.start("bodies/fins", seed, &[("fin_grip", grip)])?;
            sea.step(10_000)?;
            let census = sea.census()?;
            let gene = |name| census.gene_mean(name).unwrap_or(f64::NAN);
            Ok([gene("fore_fins"), gene("tail_fins"), measure(&census, "speed")])
        })
    };
    let (gripping, idle) = (evolved("0.7")?, evolved("0")?);
    for ((name, own), control) in names.iter().zip(&gripping).zip(&idle) {
        report(&format!("{name}, less the control's"), &paired(own, control, |a, b| a - b));
    }
    Ok(())
}
