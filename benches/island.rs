//! Checks the island's ecology over long runs: `cargo bench --bench island [-- SECTION...]`.

pub mod common;

use std::collections::HashMap;

use common::{Bench, fields, mean, over_seeds, paired, report};
use teem::{Census, Result, Simulation};

const DAY: u64 = 7200;
const STATES: [&str; 6] = ["wander", "forage", "flee", "pursue", "mate", "rest"];
const GENES: [&str; 8] =
    ["size", "speed", "sense", "metabolism", "armor", "aggression", "fertility", "nocturnal"];
/// Plots along the base island's tile.
const SIDE: usize = 62;
/// Every plot regrows once in this many steps.
const SWEEP: u64 = 20;

fn main() -> std::process::ExitCode {
    common::run(&[
        ("states", states),
        ("regrowth", regrowth),
        ("inheritance", inheritance),
        ("coexistence", coexistence),
        ("archipelago", archipelago),
        ("selection", selection),
    ])
}

/// A census every five seconds.
fn history(mut simulation: Simulation, days: u64) -> Result<Vec<Census>> {
    (0..days * DAY / 300).map(|_| simulation.step(300).and_then(|()| simulation.census())).collect()
}

/// The fewest of each species after the first day, and a line about the run.
fn lows(history: &[Census]) -> ([u32; 3], String) {
    let settled = &history[(DAY / 300) as usize..];
    let heads = |species: usize| settled.iter().map(move |c| c.species[species].population);
    let lows = [0, 1, 2].map(|species| heads(species).min().unwrap_or(0));
    let means = [0, 1, 2].map(|species| mean(heads(species).map(f64::from)));
    let most = history.iter().map(|census| census.population).max().unwrap_or(0);
    (lows, format!("fewest {lows:?}, mean {means:.0?}, most in all {most}"))
}

fn coexistence(bench: &mut Bench) -> Result<()> {
    let mut lasted = 0;
    for seed in 1..=10 {
        let (lows, line) = lows(&history(bench.start("island", seed, &[])?, 10)?);
        println!("seed {seed}: {line}");
        lasted += u32::from(!lows.contains(&0));
    }
    bench.require(lasted >= 9, format_args!("three species last ten days in {lasted} of 10 seeds"));
    Ok(())
}

fn archipelago(bench: &mut Bench) -> Result<()> {
    let (lows, line) = lows(&history(bench.start("island", 1, &[("population", "10k")])?, 3)?);
    bench.require(!lows.contains(&0), format_args!("three days at 10,000 animals: {line}"));
    Ok(())
}

fn states(bench: &mut Bench) -> Result<()> {
    let mut simulation = bench.start("island", 1, &[("day.start_hour", "6")])?;
    let (mut seen, mut resting) = ([0u32; 6], [Vec::new(), Vec::new()]);
    for second in 1..=2 * DAY / 60 {
        simulation.step(60)?;
        let [species, states] = fields(&mut simulation, ["species", "state"])?;
        states.iter().for_each(|state| seen[*state as usize] += 1);
        let leafers = species.iter().zip(states).filter(|(species, _)| **species == 0.0);
        let is_night = second % 120 >= 60;
        resting[usize::from(is_night)].push(mean(leafers.map(|(_, s)| f64::from(s == 5.0))));
    }
    let total = f64::from(seen.iter().sum::<u32>());
    for (state, count) in STATES.iter().zip(seen) {
        let share = 100.0 * f64::from(count) / total;
        bench.require(count > 0, format_args!("{state} takes {share:.1}% of the animals' time"));
    }
    let [day, night] = resting.map(|shares| 100.0 * mean(shares));
    bench.require(
        night > day,
        format_args!("{night:.1}% of Leafers rest at night, and {day:.1}% by day"),
    );
    Ok(())
}

/// The median growth per second of plants away from any trail and of those on one, over 20 s.
fn growth(bench: &Bench, hour: &str) -> Result<[f64; 2]> {
    let mut simulation = bench.start("island", 1, &[("day.start_hour", hour)])?;
    let plots = |simulation: &mut Simulation| -> Result<[Vec<f64>; 3]> {
        let plots = simulation.resource("plots")?;
        Ok(["height", "crop", "trail"].map(|name| plots.field(name).expect(name)))
    };
    let mut rates = [Vec::new(), Vec::new()];
    for _ in 0..1200 / SWEEP {
        let [height, before, trail] = plots(&mut simulation)?;
        simulation.step(SWEEP)?;
        let [_, after, later_trail] = plots(&mut simulation)?;
        for plot in
            (0..height.len()).filter(|&p| height[p] > 0.0 && (0.0..0.9).contains(&before[p]))
        {
            let rate = (after[plot] - before[plot]) * 60.0 / SWEEP as f64;
            let around = [plot, plot - 1, plot + 1, plot - SIDE, plot + SIDE];
            if trail[plot] > 0.1 {
                rates[1].push(rate);
            } else if around.iter().all(|&p| trail[p] + later_trail[p] == 0.0) {
                rates[0].push(rate);
            }
        }
    }
    // The median leaves out the few that were being eaten.
    Ok(rates.map(|mut rates| {
        rates.sort_by(f64::total_cmp);
        rates.get(rates.len() / 2).copied().unwrap_or(f64::NAN)
    }))
}

fn regrowth(bench: &mut Bench) -> Result<()> {
    let ([day, on_trail], [night, _]) = (growth(bench, "10")?, growth(bench, "22")?);
    bench.require(
        day > night,
        format_args!("plants regrow {day:.4} a second by day and {night:.4} at night"),
    );
    bench.require(on_trail > day, format_args!("on a trail they regrow {on_trail:.4} by day"));
    Ok(())
}

/// Each gene of each child in 30 s, as the child's value and its two parents'.
fn inherited(mut simulation: Simulation) -> Result<Vec<[f64; 3]>> {
    let (mut known, mut triples) = (HashMap::<i64, [f64; 8]>::new(), Vec::new());
    for _ in 0..30 {
        let [ids, firsts, seconds] = fields(&mut simulation, ["id", "parent", "second_parent"])?;
        let genes = fields(&mut simulation, GENES)?;
        for (row, id) in ids.iter().enumerate() {
            let own = genes.each_ref().map(|gene| gene[row]);
            if known.insert(*id as i64, own).is_none() && firsts[row] >= 0.0 {
                let [first, second] = [firsts[row], seconds[row]].map(|id| known[&(id as i64)]);
                triples.extend((0..8).map(|gene| [own[gene], first[gene], second[gene]]));
            }
        }
        simulation.step(60)?;
    }
    Ok(triples)
}

fn inheritance(bench: &mut Bench) -> Result<()> {
    let crowd = ("population", "4200");
    let exact = inherited(bench.start("island", 1, &[crowd, ("mating.mutation", "0")])?)?;
    let copies = exact.iter().filter(|[own, first, second]| own == first || own == second).count();
    let differing = exact.iter().filter(|[_, first, second]| first != second);
    let from_first = mean(differing.map(|[own, first, _]| f64::from(own == first)));
    bench.require(
        copies == exact.len() && (from_first - 0.5).abs() < 0.02,
        format_args!(
            "without mutation {copies} of {} genes are a parent's, {:.1}% the first one's",
            exact.len(),
            100.0 * from_first
        ),
    );

    // Whichever parent gave a gene, it lies half their difference from their mean. Parents near
    // the ends of the range are left out, because their children's genes are clamped.
    let mut noisy = inherited(bench.start("island", 1, &[crowd])?)?;
    noisy.retain(|[_, parents @ ..]| parents.iter().all(|gene| (0.25..0.75).contains(gene)));
    let excess = |[own, a, b]: &[f64; 3]| (own - (a + b) / 2.0).powi(2) - ((a - b) / 2.0).powi(2);
    let sigma = mean(noisy.iter().map(excess)).sqrt();
    bench.require(
        (sigma - 0.08).abs() < 0.004,
        format_args!("the noise on {} genes has a sigma of {sigma:.4}", noisy.len()),
    );
    Ok(())
}

/// The Stalkers' mean nocturnal gene on the fifth day, on four islands.
fn selection(bench: &mut Bench) -> Result<()> {
    let on = [("population", "1680")];
    let off = [on[0], ("day.night_sense", "0"), ("day.night_speed", "0")];
    let nocturnal = |seed, settings: &[(&str, &str)]| -> Result<f64> {
        let history = history(bench.start("island", seed, settings)?, 5)?;
        let last_day = &history[history.len() - (DAY / 300) as usize..];
        Ok(mean(last_day.iter().map(|c| c.species[1].genes[7].mean.unwrap_or(f64::NAN))))
    };
    let [with, without] = over_seeds(20, ["with the bonus", "without"], |seed| {
        Ok([nocturnal(seed, &on)?, nocturnal(seed, &off)?])
    })?;
    report("with the bonus", &with);
    report("without", &without);
    let gains = paired(&with, &without, |with, without| with - without);
    bench.require_mean("the bonus raises the Stalkers' nocturnal gene", 0.0.., &gains);
    Ok(())
}
