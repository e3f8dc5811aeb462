//! Checks the gallery's worlds against what is known of their models:
//! `cargo bench --bench gallery [-- SECTION...]`.

pub mod common;

use std::f64::consts::FRAC_PI_4;

use common::{Bench, fields, mean, measure, over_seeds};
use glam::DVec2;
use teem::{Result, Scenario, Simulation};

fn main() -> std::process::ExitCode {
    common::run(&[
        ("order", order),
        ("bands", bands),
        ("percolation", percolation),
        ("network", network),
        ("cycles", cycles),
        ("tutorial", tutorial),
    ])
}

/// The expected values are from versions of the model that run on a CPU.
fn order(bench: &mut Bench) -> Result<()> {
    for (noise, expected) in [("1", 0.946), ("2", 0.791), ("3", 0.564), ("4", 0.275), ("5", 0.068)]
    {
        let mut orders = Vec::new();
        for seed in 1..=10 {
            let settings = [("count", "400"), ("width", "10"), ("speed", "0.03"), ("noise", noise)];
            let mut simulation = bench.start("vicsek", seed, &settings)?;
            simulation.step(2000)?;
            for _ in 0..100 {
                simulation.step(50)?;
                orders.push(measure(&simulation.census()?, "order"));
            }
        }
        let found = mean(orders);
        bench.require(
            (found - expected).abs() < 0.03,
            format_args!("noise {noise}: order {found:.3}, expected {expected}"),
        );
    }
    Ok(())
}

/// A band lies across the flock's way, so the density varies along that way and not across it.
fn bands(bench: &mut Bench) -> Result<()> {
    const WIDTH: f64 = 200.0;
    const STRIPS: usize = 20;
    // The ways in which a band closes round a square torus.
    let ways = [DVec2::X, DVec2::ONE, DVec2::Y, DVec2::new(-1.0, 1.0)];
    let (mut simulation, mut contrasts) = (bench.start("vicsek/bands", 1, &[])?, Vec::new());
    simulation.step(3000)?;
    for _ in 0..10 {
        simulation.step(200)?;
        let [x, y, heading_x, heading_y] =
            fields(&mut simulation, ["x", "y", "heading_x", "heading_y"])?;
        let contrast = |way: DVec2| {
            let mut counts = [0.0; STRIPS];
            for (x, y) in x.iter().zip(&y) {
                let share = ((way.x * x + way.y * y) / WIDTH).rem_euclid(1.0);
                counts[(share * STRIPS as f64) as usize % STRIPS] += 1.0;
            }
            let usual = mean(counts);
            mean(counts.map(|count| (count / usual - 1.0).powi(2))).sqrt()
        };
        let eighths = (mean(heading_y).atan2(mean(heading_x)) / FRAC_PI_4).round() as i32;
        contrasts
            .push([eighths, eighths + 2].map(|way| contrast(ways[way.rem_euclid(4) as usize])));
    }
    let [along, across] = [0, 1].map(|side| mean(contrasts.iter().map(|both| both[side])));
    bench.require(
        along > 0.3 && along > 2.0 * across,
        format_args!(
            "the density varies by {:.0}% along the flock's way and {:.0}% across",
            100.0 * along,
            100.0 * across
        ),
    );
    Ok(())
}

/// Discs percolate at 4.512 mean neighbours (Mertens and Moore, 2012).
fn percolation(bench: &mut Bench) -> Result<()> {
    const PEOPLE: f64 = 20_000.0;
    const SEEDS: u64 = 12;
    for (neighbours, expected) in [(4.2, 0..=1), (4.512, 1..=10), (4.8, 8..=12)] {
        let (width, mut spanning) = ((PEOPLE * std::f64::consts::PI / neighbours).sqrt(), 0);
        for seed in 1..=SEEDS {
            let sizes = [("count", &*PEOPLE.to_string()), ("width", &width.to_string())];
            let rules =
                [("speed", "0"), ("transmission", "1"), ("recovery", "1"), ("first_cases", "1")];
            let mut simulation = bench.start("epidemic", seed, &[&sizes[..], &rules].concat())?;
            while measure(&simulation.census()?, "infected") > 0.0 {
                simulation.step(50)?;
            }
            let [x, y, state] = fields(&mut simulation, ["x", "y", "state"])?;
            // It spans the world if it has reached every strip that is one radius wide.
            let spans = |places: &[f64]| {
                let mut reached = vec![false; width as usize];
                let recovered = places.iter().zip(&state).filter(|(_, state)| **state == 2.0);
                recovered.for_each(|(place, _)| {
                    reached[(place / width * width.floor()) as usize % width as usize] = true
                });
                !reached.contains(&false)
            };
            spanning += u32::from(spans(&x) || spans(&y));
        }
        bench.require(
            expected.contains(&spanning),
            format_args!("{neighbours} neighbours: {spanning} of {SEEDS} outbreaks span the world"),
        );
    }
    Ok(())
}

fn network(bench: &mut Bench) -> Result<()> {
    let (mut simulation, mut covered) = (bench.start("slime", 1, &[])?, Vec::new());
    for steps in [30, 120, 850] {
        simulation.step(steps)?;
        covered.push(measure(&simulation.census()?, "covered"));
    }
    let coarsens = covered.is_sorted_by(|earlier, later| earlier > later);
    bench.require(
        coarsens && covered[2] > 0.03,
        format_args!("the trails cover {covered:.2?} of the ground at steps 30, 150 and 1,000"),
    );
    Ok(())
}

fn cycles(bench: &mut Bench) -> Result<()> {
    for seed in 1..=5 {
        let (mut simulation, mut counts) = (bench.start("wolf-sheep", seed, &[])?, Vec::new());
        for _ in 0..200 {
            simulation.step(100)?;
            let species = simulation.census()?.species;
            counts.push([0, 1].map(|index| f64::from(species[index].population)));
        }
        // The second half, when the swings of the start have passed.
        let [sheep, wolves] =
            [0, 1].map(|index| counts[100..].iter().map(|both| both[index]).collect::<Vec<_>>());
        let usual = mean(sheep.clone());
        let booms =
            sheep.windows(2).filter(|pair| pair[0] < 1.3 * usual && pair[1] >= 1.3 * usual).count();
        let [sheep, wolves] = [sheep, wolves]
            .map(|all| all.iter().fold([f64::MAX, 0.0], |[a, b], n| [a.min(*n), b.max(*n)]));
        bench.require(
            sheep[0] > 0.0 && wolves[0] > 0.0 && booms >= 5,
            format_args!("seed {seed}, steps 10,000-20,000: sheep {sheep:?}, wolves {wolves:?}, {booms} booms"),
        );
    }
    Ok(())
}

/// The grazers of the tutorial start at a speed of 0.02. In these five generations or so, mutation
/// alone would bring the mean to about 0.04, since speeds end at 0.
fn tutorial(bench: &mut Bench) -> Result<()> {
    let mut listings = include_str!("../docs/writing-a-world.md").split("```");
    let world = listings.find_map(|it| it.strip_prefix("wgsl").filter(|it| it.contains("@gene")));
    let folder = tempfile::tempdir().expect("a folder");
    let file = folder.path().join("grazers.wgsl");
    std::fs::write(&file, world.expect("a listing with a gene")).expect("a file");
    let [speed] = over_seeds(20, ["speed"], |seed| {
        let mut simulation =
            Simulation::new(&bench.gpu, Scenario::from_file(&file)?.set("seed", seed)?)?;
        simulation.step(1800)?;
        Ok([simulation.census()?.gene_mean("speed").unwrap_or(f64::NAN)])
    })?;
    bench.require_mean("the grazers' speed evolves", 0.06.., &speed);
    Ok(())
}
