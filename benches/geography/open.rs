//! `craigles/open`

use glam::DVec3;
use teem::{Result, Simulation};

use crate::common::{Bench, fields, mean};

const SIDE: f64 = 160.0;
const PERCEPTION: f64 = 10.0;

/// The share in the outer 27% of the cube, and a swarm's size over what chance gives.
fn spread(mut simulation: Simulation) -> Result<[f64; 2]> {
    let (mut outer, mut swarms) = (Vec::new(), Vec::new());
    simulation.step(1800)?;
    for _ in 0..60 {
        simulation.step(120)?;
        let [x, y, z, neighbours] = fields(&mut simulation, ["x", "y", "z", "neighbours"])?;
        let is_outer = |i: usize| DVec3::new(x[i], y[i], z[i]).abs().max_element() > 0.45 * SIDE;
        outer.extend((0..x.len()).map(|i| f64::from(is_outer(i))));
        let by_chance =
            x.len() as f64 * 4.0 / 3.0 * std::f64::consts::PI * (PERCEPTION / SIDE).powi(3);
        swarms.push(mean(neighbours) / by_chance);
    }
    Ok([100.0 * mean(outer), mean(swarms)])
}

pub fn flocks(bench: &mut Bench) -> Result<()> {
    let [open, swarm] = spread(bench.start("craigles/open", 1, &[])?)?;
    let [walled, _] = spread(bench.start("craigles/open", 1, &[("world.edges", "walls")])?)?;
    bench.require(
        (open - 27.1).abs() < 7.0 && walled > open + 10.0,
        format_args!("{open:.0}% are in the outer 27% of the cube, and {walled:.0}% with walls"),
    );
    bench.require(
        swarm > 5.0,
        format_args!("a Craigle has {swarm:.0} times the neighbours that chance gives"),
    );
    Ok(())
}
