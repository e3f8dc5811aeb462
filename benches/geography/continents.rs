//! `primordial/continents`

use std::collections::HashMap;
use std::time::Instant;

use teem::{Result, Simulation};

use crate::common::{Bench, fields, mean, note, over_seeds, paired, report};
use crate::{correlation, deviation};

const PRESET: &str = "primordial/continents";

/// The standard deviation of the districts' mean warmth.
fn regional_spread(simulation: &mut Simulation) -> Result<f64> {
    Ok(deviation(&districts(simulation)?.values().map(|d| d.warmth).collect::<Vec<_>>()))
}

/// Over one year.
pub fn adaptation(bench: &mut Bench) -> Result<()> {
    let adapted = |seed, settings: &[(&str, &str)]| -> Result<[f64; 3]> {
        let mut simulation = bench.start(PRESET, seed, settings)?;
        let before = regional_spread(&mut simulation)?;
        simulation.step(7200)?;
        let [warmth, temperature] = fields(&mut simulation, ["warmth", "temperature"])?;
        Ok([correlation(&warmth, &temperature), before, regional_spread(&mut simulation)?])
    };
    let names = ["correlation", "at no cost", "first spread", "last spread", "at no cost"];
    let [selected, free, before, after, drifted] = over_seeds(20, names, |seed| {
        let [selected, before, after] = adapted(seed, &[])?;
        let [free, _, drifted] = adapted(seed, &[("climate.cost", "0")])?;
        Ok([selected, free, before, after, drifted])
    })?;
    let is_adapted = selected.iter().map(|correlation| *correlation > 0.7);
    bench.require_share("warmth and temperature correlate by over 0.7", 18, is_adapted);
    report("their correlation", &selected);
    bench.require_mean("at no cost they hardly do", -0.15..0.15, &free);
    let has_spread = paired(&before, &after, |before, after| after > 3.0 * before);
    bench.require_share("the districts' spread in warmth more than triples", 18, has_spread);
    report("the first spread", &before);
    report("the last spread", &after);
    report("the last spread at no cost", &drifted);
    Ok(())
}

pub fn lasting(bench: &mut Bench) -> Result<()> {
    for seed in 1..=3 {
        let mut simulation = bench.start(PRESET, seed, &[("population", "3000")])?;
        let mut rarest = u32::MAX;
        while rarest > 0 && simulation.census()?.step < 300_000 {
            simulation.step(600)?;
            rarest =
                simulation.census()?.species.iter().map(|s| s.population).fold(rarest, u32::min);
        }
        let census = simulation.census()?;
        let (step, alive, refused) = (census.step, census.population, census.refused_births);
        bench.require(
            rarest > 0,
            format_args!("seed {seed}: {alive} alive at step {step}, no species under {rarest}, {refused} births refused"),
        );
    }
    Ok(())
}

/// The standard deviation of each channel, over blocks of 16 pixels.
fn contrast(bench: &Bench, preset: &str) -> Result<[f64; 3]> {
    let mut simulation = bench.start(preset, 1, &[("population", "1M")])?;
    simulation.step(20)?;
    let image = simulation.render(1920, 1080)?;
    let block = |channel: usize, index: usize| {
        let pixels =
            (0..256).map(|i| (index / 120 * 16 + i / 16) * 1920 + index % 120 * 16 + i % 16);
        mean(pixels.map(|pixel| f64::from(image.rgba[4 * pixel + channel])))
    };
    Ok([0, 1, 2]
        .map(|channel| deviation(&(0..120 * 67).map(|i| block(channel, i)).collect::<Vec<_>>())))
}

pub fn structure(bench: &mut Bench) -> Result<()> {
    let (land, plain) = (contrast(bench, PRESET)?, contrast(bench, "primordial")?);
    bench.require(
        land.iter().all(|deviation| *deviation > 15.0),
        format_args!("a million vary by {land:.1?} of 255 in red, green and blue, and by {plain:.1?} without land"),
    );
    Ok(())
}

/// The two take turns, since the machine's speed drifts.
pub fn cost(bench: &mut Bench) -> Result<()> {
    for (population, age, steps) in [("20k", 900, 40), ("1M", 5, 2)] {
        let start = |preset| {
            let mut simulation = bench.start(preset, 1, &[("population", population)])?;
            simulation.step(age).map(|()| simulation)
        };
        let per_organism = |simulation: &mut Simulation| -> Result<f64> {
            let started = Instant::now();
            simulation.step(steps)?;
            Ok(started.elapsed().as_secs_f64() / f64::from(simulation.census()?.population))
        };
        let (mut land, mut plain) = (start(PRESET)?, start("primordial")?);
        let ratio = |_| Ok(per_organism(&mut land)? / per_organism(&mut plain)?);
        let mut ratios = (0..9).map(ratio).collect::<Result<Vec<_>>>()?;
        ratios.sort_by(f64::total_cmp);
        note(format_args!(
            "{population} from step {age}: an organism costs {:.2} times as much on land",
            ratios[4]
        ));
    }
    Ok(())
}

struct District {
    leader: usize,
    /// The leader's share of the heads.
    purity: f64,
    warmth: f64,
}

/// The squares of 500 px that hold at least 50 organisms.
fn districts(simulation: &mut Simulation) -> Result<HashMap<[u32; 2], District>> {
    let [x, y, species, warmth] = fields(simulation, ["x", "y", "species", "warmth"])?;
    let mut sums = HashMap::<_, ([f64; 5], f64)>::new();
    for row in 0..x.len() {
        let (heads, warmths) =
            sums.entry([x[row], y[row]].map(|at| (at / 500.0) as u32)).or_default();
        heads[species[row] as usize] += 1.0;
        *warmths += warmth[row];
    }
    let district = |(square, (heads, warmths)): (_, ([f64; 5], f64))| {
        let (all, leader) = (heads.iter().sum::<f64>(), (0..5).max_by_key(|s| heads[*s] as u32)?);
        (all >= 50.0).then(|| {
            (square, District { leader, purity: heads[leader] / all, warmth: warmths / all })
        })
    };
    Ok(sums.into_iter().filter_map(district).collect())
}

/// It also leaves a picture of every 2,500th step, and a snapshot of the last.
pub fn fronts(bench: &mut Bench) -> Result<()> {
    let folder = env!("CARGO_TARGET_TMPDIR");
    let mut simulation = bench.start(PRESET, 1, &[("population", "200k")])?;
    let first = districts(&mut simulation)?;
    for step in (2500..=10_000).step_by(2500) {
        simulation.step(2500)?;
        simulation.render(1920, 1080)?.save_png(format!("{folder}/continents-{step}.png"))?;
    }
    simulation.snapshot()?.save(format!("{folder}/continents.teem"))?;
    let last = districts(&mut simulation)?;
    let has_fallen =
        |(square, now): (_, &District)| Some(f64::from(first.get(square)?.leader != now.leader));
    let taken = 100.0 * mean(last.iter().filter_map(has_fallen));
    let purity = 100.0 * mean(last.values().map(|district| district.purity));
    bench.require(
        taken > 10.0 && purity > 60.0,
        format_args!("{taken:.0}% of the districts have changed hands, and the leader has {purity:.0}% of the heads"),
    );
    println!("       the pictures are in {folder}");
    Ok(())
}
