//! `island/wild`

use std::collections::HashMap;

use glam::DVec2;
use teem::{Result, Simulation};

use crate::common::{Bench, fields, mean};
use crate::correlation;

const PRESET: &str = "island/wild";
const DAY: u64 = 7200;
const SAMPLE_SECONDS: usize = 5;

/// The heads of each species, every five seconds after the first two days.
fn heads(simulation: &mut Simulation, days: u64) -> Result<[Vec<f64>; 3]> {
    let (mut heads, every) = (<[Vec<f64>; 3]>::default(), 60 * SAMPLE_SECONDS as u64);
    simulation.step(2 * DAY)?;
    for _ in 0..(days - 2) * DAY / every {
        simulation.step(every)?;
        let species = simulation.census()?.species;
        heads.iter_mut().zip(species).for_each(|(all, now)| all.push(now.population.into()));
    }
    Ok(heads)
}

/// How well one series foretells the other, on average over lags of half a minute to two minutes.
fn foretelling(earlier: &[f64], later: &[f64]) -> f64 {
    let lags = 30 / SAMPLE_SECONDS..=120 / SAMPLE_SECONDS;
    mean(lags.map(|lag| correlation(&earlier[..earlier.len() - lag], &later[lag..])))
}

pub fn lasting(bench: &mut Bench) -> Result<()> {
    let (mut lasted, mut followed) = (0, 0);
    for seed in 1..=5 {
        let mut simulation = bench.start(PRESET, seed, &[("population", "10k")])?;
        let heads = heads(&mut simulation, 20)?;
        let lows = heads.each_ref().map(|all| all.iter().copied().fold(f64::MAX, f64::min));
        let highs = heads.each_ref().map(|all| all.iter().copied().fold(0.0, f64::max));
        let refused = simulation.census()?.refused_births;
        let [leafers, stalkers, _] = &heads;
        let [forward, backward] = [foretelling(leafers, stalkers), foretelling(stalkers, leafers)];
        println!(
            "seed {seed}: {lows:?} to {highs:?}, {refused} births refused; Leafers foretell Stalkers by {forward:.2}, and Stalkers Leafers by {backward:.2}"
        );
        lasted += u32::from(!lows.contains(&0.0) && refused == 0);
        followed += u32::from(forward > 0.0 && forward > backward + 0.1);
    }
    bench.require(
        lasted >= 4,
        format_args!("three species last 20 days with no birth refused in {lasted} of 5 seeds"),
    );
    bench.require(
        followed >= 4,
        format_args!("Stalkers follow Leafers with a lag in {followed} of 5"),
    );
    Ok(())
}

pub fn limits(bench: &mut Bench) -> Result<()> {
    let leafers = |change| -> Result<f64> {
        let [leafers, ..] =
            heads(&mut bench.start(PRESET, 1, &[("population", "5k"), change])?, 6)?;
        Ok(mean(leafers))
    };
    let usual = leafers(("seed", "1"))?;
    let [hungry, safe] =
        [leafers(("food.plant_growth", "0.003"))?, leafers(("stalker.founders", "0"))?];
    bench.require(
        hungry < 0.8 * usual && safe > 1.25 * usual,
        format_args!("{usual:.0} Leafers live there, {hungry:.0} on half the food, and {safe:.0} without Stalkers"),
    );
    Ok(())
}

/// How often a Leafer or a Stalker stands on another island than it last stood on, in two days.
fn landings(mut simulation: Simulation) -> Result<u32> {
    let (mut homes, mut landings) = (HashMap::new(), 0);
    for _ in 0..2 * DAY / 120 {
        let [ids, species, heights, islands] =
            fields(&mut simulation, ["id", "species", "y", "island"])?;
        for row in (0..ids.len()).filter(|row| species[*row] < 2.0 && heights[*row] > 0.4) {
            let last = homes.insert(ids[row] as u64, islands[row]);
            landings += u32::from(last.is_some_and(|last| last != islands[row]));
        }
        simulation.step(120)?;
    }
    Ok(landings)
}

pub fn crossings(bench: &mut Bench) -> Result<()> {
    let tidal = landings(bench.start(PRESET, 1, &[])?)?;
    let still = landings(bench.start(PRESET, 1, &[("world.tide", "0")])?)?;
    bench.require(
        tidal > 20 && tidal > 2 * still,
        format_args!("land animals reach another island {tidal} times in two days, and {still} times without a tide"),
    );
    Ok(())
}

/// The share of the animals that have another within half a metre.
fn overlapping(mut simulation: Simulation) -> Result<f64> {
    simulation.step(DAY)?;
    let [x, z] = fields(&mut simulation, ["x", "z"])?;
    let places: Vec<_> = x.into_iter().zip(z).map(DVec2::from).collect();
    let near = |place: &DVec2| places.iter().filter(|other| other.distance(*place) < 0.5).count();
    Ok(100.0 * mean(places.iter().map(|place| f64::from(near(place) > 1))))
}

pub fn spacing(bench: &mut Bench) -> Result<()> {
    let apart = overlapping(bench.start(PRESET, 1, &[])?)?;
    let free = overlapping(bench.start(PRESET, 1, &[("motion.spacing", "0")])?)?;
    bench.require(
        apart < free / 3.0,
        format_args!("{apart:.1}% of the animals overlap another, and {free:.1}% with no spacing"),
    );
    Ok(())
}
