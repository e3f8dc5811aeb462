//! Checks Craigles over long runs: `cargo bench --bench craigles [-- SECTION...]`.

pub mod common;

use std::collections::HashMap;

use common::{Bench, fields, mean, over_seeds, paired, report};
use glam::DVec3;
use teem::{Result, Scenario, Simulation};

/// Five times the fastest launch. The speed limit is far higher, so it plays no part.
const RUNAWAY_SPEED: f64 = 250.0;

fn main() -> std::process::ExitCode {
    common::run(&[("flocks", flocks), ("families", families), ("presets", presets), ("hour", hour)])
}

fn vectors(simulation: &mut Simulation, names: [&str; 3]) -> Result<Vec<DVec3>> {
    let [x, y, z] = fields(simulation, names)?;
    Ok((0..x.len()).map(|i| DVec3::new(x[i], y[i], z[i])).collect())
}

fn stays_sane(bench: &mut Bench, preset: &str, steps: u64) -> Result<()> {
    let mut simulation = bench.start(preset, 1, &[])?;
    let (mut is_inside, mut fastest, mut speeds) = (true, 0.0_f64, Vec::new());
    for _ in 0..steps / 500 {
        simulation.step(500)?;
        is_inside &= vectors(&mut simulation, ["x", "y", "z"])?.iter().all(|p| {
            p.abs().cmple(DVec3::splat(if preset.ends_with("open") { 80.0 } else { 50.0 })).all()
        });
        speeds = vectors(&mut simulation, ["vx", "vy", "vz"])?.iter().map(|v| v.length()).collect();
        fastest = speeds
            .iter()
            .map(|s| if s.is_finite() { *s } else { f64::INFINITY })
            .fold(fastest, f64::max);
    }
    let census = simulation.census()?;
    let (population, sampled, speed) = (census.population, census.sampled_agents, mean(speeds));
    bench.require(
        is_inside && fastest < RUNAWAY_SPEED && population > 0 && sampled == 0,
        format_args!("{preset}, {steps} steps: {population} alive, all inside: {is_inside}, mean speed {speed:.1}, fastest ever {fastest:.1}"),
    );
    Ok(())
}

fn hour(bench: &mut Bench) -> Result<()> {
    stays_sane(bench, "craigles", 216_000)
}

fn presets(bench: &mut Bench) -> Result<()> {
    let mut names = Scenario::preset_names()
        .filter(|name| name.starts_with("craigles/") && !name.ends_with("million"));
    names.try_for_each(|preset| stays_sane(bench, preset, 10_000))
}

/// The mean cosine between the headings of Craigles that see each other.
fn alignment(mut simulation: Simulation) -> Result<f64> {
    let mut cosines = Vec::new();
    simulation.step(1800)?;
    for _ in 0..10 {
        simulation.step(120)?;
        let positions = vectors(&mut simulation, ["x", "y", "z"])?;
        let headings: Vec<_> = vectors(&mut simulation, ["vx", "vy", "vz"])?
            .iter()
            .map(|v| v.normalize_or_zero())
            .collect();
        let pairs = (0..positions.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let near = pairs.filter(|&(a, b)| positions[a].distance(positions[b]) < 10.0);
        cosines.extend(near.map(|(a, b)| headings[a].dot(headings[b])));
    }
    Ok(mean(cosines))
}

fn flocks(bench: &mut Bench) -> Result<()> {
    let on = alignment(bench.start("craigles", 1, &[])?)?;
    let off = alignment(bench.start("craigles", 1, &[("swarm.alignment", "0")])?)?;
    bench.require(
        on > off + 0.2,
        format_args!("neighbours' headings agree by {on:.2}, and by {off:.2} without alignment"),
    );
    Ok(())
}

/// The mean difference in hue between siblings, and between any two.
fn hues_apart(mut simulation: Simulation) -> Result<[f64; 2]> {
    simulation.step(2400)?;
    let [parents, hues] = fields(&mut simulation, ["parent", "hue"])?;
    let apart = |a: f64, b: f64| 180.0 - ((a - b).abs() - 180.0).abs();
    let mut elder = HashMap::new();
    let children = parents.iter().zip(&hues).filter(|(parent, _)| **parent >= 0.0);
    let siblings = mean(
        children.filter_map(|(parent, hue)| Some(apart(elder.insert(*parent as u64, *hue)?, *hue))),
    );
    let strangers = mean(hues.iter().flat_map(|a| hues.iter().map(|b| apart(*a, *b))));
    Ok([siblings, strangers])
}

fn families(bench: &mut Bench) -> Result<()> {
    let [siblings, strangers] = over_seeds(20, ["siblings", "strangers"], |seed| {
        hues_apart(bench.start("craigles", seed, &[])?)
    })?;
    let are_alike = paired(&siblings, &strangers, |siblings, strangers| siblings < strangers / 3.0);
    bench.require_share(
        "siblings differ in hue by under a third of what strangers do",
        18,
        are_alike,
    );
    report("degrees between siblings", &siblings);
    report("between strangers", &strangers);
    Ok(())
}
