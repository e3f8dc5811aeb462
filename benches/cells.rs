//! Checks the worlds of cells alone against what is known of their models:
//! `cargo bench --bench cells [-- SECTION...]`. `life.py` times Life against NumPy.

pub mod common;

use common::{Bench, mean, measure};
use teem::{Result, Scenario, Simulation};

fn main() -> std::process::ExitCode {
    common::run(&[("life", life), ("prisoners", prisoners), ("gray-scott", gray_scott)])
}

/// The R-pentomino settles in generation 1,103 with 116 cells, and a soup to about 0.029 of all.
fn life(bench: &mut Bench) -> Result<()> {
    let mut scenario = "preset = 'life'\nwidth = 640\nheight = 640\ndensity = 0\n".to_owned();
    for (x, y) in [(321, 320), (322, 320), (320, 321), (321, 321), (321, 322)] {
        scenario += "[[events]]\nstep = 0\ntool = 'paint_alive'\nvalue = true\nradius = 0\n";
        scenario += &format!("at = [{x}.5, {y}.5]\n");
    }
    let mut pentomino = Simulation::new(&bench.gpu, &Scenario::from_toml(&scenario)?)?;
    pentomino.step(1102)?;
    let counts: Vec<_> =
        pentomino.record(5, 1)?.iter().map(|it| measure(it, "cells_alive")).collect();
    bench.require(
        counts[0] != 116.0 && counts[1..] == [116.0; 5],
        format_args!("the R-pentomino has {counts:?} cells from generation 1,102 on"),
    );
    let mut shares = Vec::new();
    for seed in 101..=105 {
        let mut soup = bench.start("life", seed, &[("width", "256"), ("height", "256")])?;
        soup.step(8000)?;
        shares.push(measure(&soup.census()?, "cells_alive") / 65536.0);
    }
    let share = mean(shares);
    bench.require((share - 0.029).abs() < 0.003, format_args!("soups settle at {share:.4} alive"));
    Ok(())
}

/// Nowak and May (1992) found 0.318, whatever the start.
fn prisoners(bench: &mut Bench) -> Result<()> {
    let mut shares = Vec::new();
    for seed in 101..=120 {
        let mut simulation = bench.start("prisoners", seed, &[])?;
        simulation.step(200)?;
        shares.push(mean(simulation.record(200, 10)?.iter().map(|it| measure(it, "cooperators"))));
    }
    shares.sort_by(f64::total_cmp);
    let (least, most) = (shares[0], shares[shares.len() - 1]);
    bench.require(
        least > 0.308 && most < 0.328,
        format_args!(
            "cooperators: {:.4}, from {least:.4} to {most:.4} over 20 seeds",
            mean(shares)
        ),
    );
    Ok(())
}

const SIDE: usize = 128;

/// The area of each connected patch that is rich in v.
fn patches(simulation: &mut Simulation) -> Result<Vec<f64>> {
    let amounts = simulation.resource("lattice")?.field("v").unwrap_or_default();
    let mut is_left: Vec<_> = amounts.iter().map(|v| *v > 0.18).collect();
    let mut areas = Vec::new();
    for first in 0..is_left.len() {
        let (mut waiting, mut area) = (vec![first], 0.0);
        while let Some(cell) = waiting.pop() {
            if std::mem::take(&mut is_left[cell]) {
                let beside = |(x, y)| (cell / SIDE + y) % SIDE * SIDE + (cell + x) % SIDE;
                waiting.extend([(1, 0), (SIDE - 1, 0), (0, 1), (0, SIDE - 1)].map(beside));
                area += 1.0;
            }
        }
        areas.extend((area > 0.0).then_some(area));
    }
    Ok(areas)
}

/// Spots are many small patches, stripes are a few large ones, and in mitosis the spots multiply.
fn gray_scott(bench: &mut Bench) -> Result<()> {
    let side = &*SIDE.to_string();
    for preset in ["spots", "stripes", "mitosis"] {
        for seed in 101..=102 {
            let name = format!("gray-scott/{preset}");
            let mut simulation = bench.start(&name, seed, &[("width", side), ("height", side)])?;
            simulation.step(500)?;
            let early = patches(&mut simulation)?.len();
            simulation.step(4500)?;
            let areas = patches(&mut simulation)?;
            let (count, largest) = (areas.len(), areas.iter().copied().fold(0.0, f64::max));
            let holds = match preset {
                "stripes" => largest > 1000.0,
                "spots" => count > 60 && largest < 150.0,
                _ => count > 2 * early && largest < 150.0,
            };
            bench.require(
                holds,
                format_args!(
                    "{preset}, seed {seed}: {early} patches at step 500 and {count} at 5,000, the largest of {largest} cells"
                ),
            );
        }
    }
    Ok(())
}
