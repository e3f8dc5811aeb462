//! Checks Primordial's ecology over long runs: `cargo bench --bench primordial [-- SECTION...]`.

pub mod common;

use std::collections::{HashMap, HashSet};
use std::f64::consts::TAU;

use common::{Bench, fields, mean, over_seeds, paired, report};
use glam::DVec2;
use teem::{Census, Result, Simulation};

const GENES: [&str; 4] = ["speed", "aggression", "efficiency", "perception"];

fn main() -> std::process::ExitCode {
    common::run(&[
        ("coexistence", coexistence),
        ("food", food_sets_the_population),
        ("mutation-off", mutation_off),
        ("oases", oases),
        ("arms-race", arms_race),
        ("famine", famine),
        ("scarce-food", scarce_food),
        ("swarms", swarms),
        ("food-chain", food_chain),
    ])
}

/// A census after every `every` steps.
fn history(mut simulation: Simulation, steps: u64, every: u64) -> Result<Vec<Census>> {
    (0..steps / every).map(|_| simulation.step(every).and_then(|()| simulation.census())).collect()
}

fn rarest_species(history: &[Census]) -> u32 {
    history.iter().flat_map(|census| &census.species).map(|s| s.population).min().unwrap_or(0)
}

fn last_gene(history: &[Census], gene: &str) -> f64 {
    history.last().and_then(|census| census.gene_mean(gene)).unwrap_or(f64::NAN)
}

fn settled_population(history: &[Census]) -> f64 {
    mean(history[history.len() / 2..].iter().map(|census| census.population.into()))
}

fn coexistence(bench: &mut Bench) -> Result<()> {
    let names = ["population", "rarest species", "refused births", "speed gene"];
    let [population, rarest, refused, speed] = over_seeds(12, names, |seed| {
        let history = history(bench.start("primordial", seed, &[])?, 36_000, 60)?;
        let refused = history.last().map_or(0, |census| census.refused_births);
        let (rarest, speed) = (rarest_species(&history), last_gene(&history, "speed"));
        Ok([settled_population(&history), rarest.into(), refused as f64, speed])
    })?;
    let lasts = paired(&rarest, &refused, |rarest, refused| rarest > 0.0 && refused == 0.0);
    bench.require_share("five species last below capacity", 11, lasts);
    report("population", &population);
    report("rarest species", &rarest);
    let has_risen = speed.iter().map(|speed| (0.55..0.9).contains(speed));
    bench.require_share("the speed gene ends within 0.55-0.9", 11, has_risen);
    report("speed gene", &speed);
    Ok(())
}

fn food_sets_the_population(bench: &mut Bench) -> Result<()> {
    let fed = |rate| history(bench.start("primordial", 1, &[("food.spawn_rate", rate)])?, 9000, 60);
    let [full, half] = [settled_population(&fed("2500")?), settled_population(&fed("1250")?)];
    let share = half / full;
    bench.require(
        (0.45..=0.7).contains(&share),
        format_args!("half the food feeds {half:.0} of {full:.0}: {share:.2}"),
    );
    Ok(())
}

fn mutation_off(bench: &mut Bench) -> Result<()> {
    let mut simulation = bench.start("primordial", 1, &[("mutation.rate", "0")])?;
    let founders = fields(&mut simulation, GENES)?;
    simulation.step(6000)?;
    let mut novel = 0;
    for (before, after) in founders.iter().zip(fields(&mut simulation, GENES)?) {
        let known: HashSet<u64> = before.iter().map(|gene| gene.to_bits()).collect();
        novel += after.iter().filter(|gene| !known.contains(&gene.to_bits())).count();
    }
    let births = simulation.census()?.births;
    bench.require(
        novel == 0 && births > 0,
        format_args!("{novel} new gene values after {births} births"),
    );
    Ok(())
}

/// How many others share an organism's 80 px square of the default world, over what chance gives.
fn clumping(x: &[f64], y: &[f64]) -> f64 {
    let mut squares = HashMap::new();
    for (x, y) in x.iter().zip(y) {
        *squares.entry(((x / 80.0) as u32, (y / 80.0) as u32)).or_insert(0.0) += 1.0;
    }
    let pairs = |count: f64| count * (count - 1.0);
    squares.into_values().map(pairs).sum::<f64>() * (32.0 * 18.0) / pairs(x.len() as f64)
}

fn oases(bench: &mut Bench) -> Result<()> {
    let in_oases = |simulation: &mut Simulation, name| -> Result<(f64, f64)> {
        let (oases, counted) = (simulation.resource("oases")?, simulation.resource(name)?);
        let field = |table: &teem::Agents, name| table.field(name).unwrap_or_default();
        let points = |table| field(table, "x").into_iter().zip(field(table, "y")).map(DVec2::from);
        let circles: Vec<_> = points(&oases).zip(field(&oases, "radius")).collect();
        let size = DVec2::new(2560.0, 1440.0);
        let inside = |point: DVec2| {
            let apart = |centre: DVec2| (point - centre).abs().min(size - (point - centre).abs());
            f64::from(circles.iter().any(|&(centre, radius)| apart(centre).length() < radius))
        };
        let lattice =
            (0..256 * 144).map(|i| DVec2::new(f64::from(i % 256), f64::from(i / 256)) * 10.0);
        Ok((mean(points(&counted).map(inside)), mean(lattice.map(inside))))
    };
    let mut fresh =
        bench.start("primordial", 1, &[("food.initial", "100k"), ("food.max", "100k")])?;
    let (food, area) = in_oases(&mut fresh, "food")?;
    // The food that is placed anywhere lands in oases too.
    let placed = (food - area) / (1.0 - area);
    bench.require(
        (placed - 0.6).abs() < 0.01,
        format_args!("{:.1}% of new food is placed in oases", 100.0 * placed),
    );

    let mut settled = bench.start("primordial", 1, &[])?;
    settled.step(3600)?;
    let (organisms, area) = in_oases(&mut settled, "organisms")?;
    let ratio = (organisms / area) / ((1.0 - organisms) / (1.0 - area));
    bench.require(ratio > 2.0, format_args!("organisms are {ratio:.1} times as dense in oases"));
    Ok(())
}

/// Genes start at 0.5. Mutation alone would take them towards 0.525, the middle of their range.
fn arms_race(bench: &mut Bench) -> Result<()> {
    let genes = ["speed", "perception", "aggression"];
    let [speed, perception, aggression] = over_seeds(20, genes, |seed| {
        let history = history(bench.start("primordial/arms-race", seed, &[])?, 18_000, 18_000)?;
        Ok(genes.map(|gene| last_gene(&history, gene)))
    })?;
    bench.require_mean("speed climbs", 0.55.., &speed);
    bench.require_mean("perception climbs", 0.55.., &perception);
    bench.require_mean("aggression climbs", 0.525.., &aggression);
    Ok(())
}

fn famine(bench: &mut Bench) -> Result<()> {
    let names = ["peak", "after 2 minutes", "after 5", "efficiency", "aggression"];
    let [peak, later, last, efficiency, aggression] = over_seeds(20, names, |seed| {
        let history = history(bench.start("primordial/famine", seed, &[])?, 18_000, 60)?;
        let peak = history.iter().map(|census| census.population).max().unwrap_or(0);
        let [later, last] = [119, 299].map(|second| f64::from(history[second].population));
        let [efficiency, aggression] = ["efficiency", "aggression"].map(|g| last_gene(&history, g));
        Ok([peak.into(), later, last, efficiency, aggression])
    })?;
    let declines = peak.iter().zip(&later).zip(&last).map(|((&peak, &later), &last)| {
        peak > 4000.0 && later < peak && 0.0 < last && last < later && last < peak / 5.0
    });
    bench.require_share("it booms, then dies off", 18, declines);
    report("peak", &peak);
    report("after 2 minutes", &later);
    report("after 5", &last);
    bench.require_mean("efficiency rises", 0.55.., &efficiency);
    bench.require_mean("aggression falls", ..0.45, &aggression);
    Ok(())
}

/// The question of `examples/scarce_food.py`.
fn scarce_food(bench: &mut Bench) -> Result<()> {
    let [half, quarter] = over_seeds(20, ["half", "quarter"], |seed| {
        let mut world = bench.start("primordial", seed, &[])?;
        world.step(600)?;
        let mut speed = |rate: u32| -> Result<f64> {
            let mut branch = world.branch()?;
            branch.set("food.spawn_rate", rate)?;
            Ok(last_gene(&history(branch, 3600, 3600)?, "speed"))
        };
        let usual = speed(2500)?;
        Ok([speed(1250)? - usual, speed(625)? - usual])
    })?;
    bench.require_mean("half the food hardly moves the speed gene", -0.01..0.01, &half);
    bench.require_mean("nor does a quarter", -0.01..0.01, &quarter);
    Ok(())
}

fn swarms(bench: &mut Bench) -> Result<()> {
    let settle = |preset| -> Result<(f64, usize)> {
        let mut simulation = bench.start(preset, 1, &[("oases.count", "0")])?;
        simulation.step(9000)?;
        let [x, y] = fields(&mut simulation, ["x", "y"])?;
        Ok((clumping(&x, &y), x.len()))
    };
    let [(swarm, alive), (usual, _)] = [settle("primordial/superorganism")?, settle("primordial")?];
    bench.require(
        swarm > 2.0 * usual && alive > 500,
        format_args!("superorganism: {alive} alive, {swarm:.1} times as clumped as chance, against {usual:.1}"),
    );
    Ok(())
}

/// The normalised autocorrelation of the species' shares as one complex signal, by lag.
fn autocorrelation(history: &[Census], lags: usize) -> Vec<DVec2> {
    let phase = |census: &Census| -> DVec2 {
        let share = |count: u32| f64::from(count) / f64::from(census.population.max(1));
        let species = census.species.iter().zip(0..);
        species
            .map(|(s, k)| share(s.population) * DVec2::from_angle(TAU * f64::from(k) / 3.0))
            .sum()
    };
    let centre = history.iter().map(phase).sum::<DVec2>() / history.len() as f64;
    let signal: Vec<DVec2> = history.iter().map(|census| phase(census) - centre).collect();
    let power = mean(signal.iter().map(|z| z.length_squared()));
    let at = |lag: usize| {
        let products =
            signal.iter().zip(&signal[lag..]).map(|(a, b)| DVec2::new(a.dot(*b), a.perp_dot(*b)));
        products.sum::<DVec2>() / (signal.len() - lag) as f64 / power
    };
    (0..lags).map(at).collect()
}

fn food_chain(bench: &mut Bench) -> Result<()> {
    let mut cycled = 0;
    for seed in 1..=5 {
        // Two samples a second, after the first minute.
        let history = history(bench.start("primordial/food-chain", seed, &[])?, 108_000, 30)?;
        let correlation = autocorrelation(&history[120..], 600);
        let half_period = (21..600).find(|&lag| correlation[lag].y >= 0.0).unwrap_or(599);
        let (rarest, lead, swing) =
            (rarest_species(&history), correlation[20].y, correlation[half_period].x);
        println!(
            "seed {seed}: population {:.0}, rarest species {rarest}, period {half_period} s, Im C(10 s) {lead:.2}, Re C(half period) {swing:.2}",
            settled_population(&history)
        );
        cycled += u32::from(rarest > 0 && lead <= -0.15 && swing <= -0.5);
    }
    bench.require(cycled >= 4, format_args!("three species last and cycle in {cycled} of 5 seeds"));
    Ok(())
}
