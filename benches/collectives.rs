//! Checks the fireflies, the protocells and the evacuation against what is known of their models:
//! `cargo bench --bench collectives [-- SECTION...]`.

pub mod common;

use std::collections::HashMap;

use common::{Bench, fields, mean, measure};
use glam::DVec2;
use teem::{Result, Simulation};

/// None of them was used to tune a world.
const SEEDS: std::ops::Range<u64> = 101..104;

fn main() -> std::process::ExitCode {
    common::run(&[("fireflies", fireflies), ("protocells", protocells), ("evacuation", evacuation)])
}

/// With Lorentzian frequencies of half-width 0.5, Kuramoto's order is the root of 1 - 1 / coupling.
fn fireflies(bench: &mut Bench) -> Result<()> {
    for coupling in [0.5f64, 2.0, 4.0] {
        let mut orders = Vec::new();
        for seed in SEEDS {
            let mut swarm =
                bench.start("fireflies", seed, &[("coupling", &coupling.to_string())])?;
            swarm.step(1500)?;
            orders.push(mean(swarm.record(500, 25)?.iter().map(|it| measure(it, "order"))));
        }
        let expected = (1.0 - 1.0 / coupling).max(0.0).sqrt();
        // Without any order, chance leaves about 1 over the root of their number.
        let tolerance = if expected == 0.0 { 0.03 } else { 0.02 };
        bench.require(
            orders.iter().all(|order| (order - expected).abs() < tolerance),
            format_args!("coupling {coupling}: order {orders:.3?}, expected {expected:.3}"),
        );
    }
    Ok(())
}

/// The ids in each cell: 20 or more crowded particles, each within 4 of another.
fn cells_in(soup: &mut Simulation) -> Result<Vec<Vec<u64>>> {
    const SPACE: DVec2 = DVec2::new(400.0, 225.0);
    let [ids, x, y, crowds] = fields(soup, ["id", "x", "y", "crowd"])?;
    let crowded = (0..ids.len()).filter(|it| crowds[*it] > 15.0);
    let mut left: Vec<_> = crowded.map(|it| (ids[it] as u64, DVec2::new(x[it], y[it]))).collect();
    let mut cells = Vec::new();
    while let Some(first) = left.pop() {
        let (mut cell, mut edge) = (Vec::new(), vec![first]);
        while let Some((id, here)) = edge.pop() {
            let is_near = |way: DVec2| (way - SPACE * (way / SPACE).round()).length() < 4.0;
            edge.extend(left.extract_if(.., |(_, there)| is_near(*there - here)));
            cell.push(id);
        }
        cells.extend((cell.len() >= 20).then_some(cell));
    }
    Ok(cells)
}

/// How many of the `earlier` cells have given 15 particles or more to each of two `later` ones.
fn divisions(earlier: &[Vec<u64>], later: &[Vec<u64>]) -> usize {
    let members = later.iter().enumerate().flat_map(|(at, ids)| ids.iter().map(move |id| (id, at)));
    let homes: HashMap<_, _> = members.collect();
    let has_divided = |cell: &&Vec<u64>| {
        let mut shares = vec![0; later.len()];
        cell.iter().filter_map(|id| homes.get(id)).for_each(|home| shares[*home] += 1);
        shares.iter().filter(|share| **share >= 15).count() >= 2
    };
    earlier.iter().filter(has_divided).count()
}

fn protocells(bench: &mut Bench) -> Result<()> {
    for seed in SEEDS {
        let (mut soup, mut counts, mut divided) =
            (bench.start("protocells", seed, &[])?, vec![], 0);
        let mut cells = Vec::new();
        for _ in 0..10 {
            soup.step(200)?;
            let earlier = std::mem::replace(&mut cells, cells_in(&mut soup)?);
            divided += divisions(&earlier, &cells);
            counts.push(cells.len());
        }
        bench.require(
            counts[0] > 0 && 2 * counts[9] > 3 * counts[0] && divided >= 5,
            format_args!("seed {seed}: cells every 200 steps {counts:?}, with {divided} divisions"),
        );
    }
    let mut control = bench.start("protocells", SEEDS.start, &[("beta", "0")])?;
    control.step(400)?;
    let count = cells_in(&mut control)?.len();
    bench.require(count == 0, format_args!("with beta = 0 there are {count} cells"));
    Ok(())
}

fn evacuation(bench: &mut Bench) -> Result<()> {
    let mut times = Vec::new();
    for door in ["1", "2"] {
        let mut ends = Vec::new();
        for seed in SEEDS {
            let mut building = bench.start("evacuation", seed, &[("door", door)])?;
            building.step(20_000)?;
            ends.extend(building.stopped_at());
        }
        let is_empty = ends.len() == SEEDS.count();
        bench
            .require(is_empty, format_args!("doors of {door} m: the last leaves in step {ends:?}"));
        times.push(mean(ends.into_iter().map(|end| end as f64)));
    }
    let share = times[1] / times[0];
    bench.require(
        (0.4..0.6).contains(&share),
        format_args!("twice the width takes {share:.2} of the time"),
    );
    Ok(())
}
