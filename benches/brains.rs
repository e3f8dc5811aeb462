//! Checks what evolves in `brains`, and its cost: `cargo bench --bench brains [-- SECTION...]`.

pub mod common;

use std::time::Instant;

use common::{Bench, fields, mean, measure, note, over_seeds, paired, report};
use teem::{Result, Scenario, Simulation, Table};

const MINUTE: u64 = 3600;

type Settings<'a> = &'a [(&'a str, &'a str)];

fn main() -> std::process::ExitCode {
    common::run(&[
        ("foraging", foraging),
        ("mutation", mutation),
        ("sex", sex),
        ("hunting", hunting),
        ("lasting", lasting),
        ("scale", scale),
    ])
}

/// `steering` and `plants` after so many more steps.
fn graze(simulation: &mut Simulation, steps: u64) -> Result<[f64; 2]> {
    simulation.step(steps)?;
    let census = simulation.census()?;
    Ok(["steering", "plants"].map(|name| measure(&census, name)))
}

fn foraging(bench: &mut Bench) -> Result<()> {
    let names = ["founders", "early", "steering", "yellow", "plants", "blind", "blind plants"];
    let [founders, early, steering, yellow, plants, blind, blind_plants] =
        over_seeds(20, names, |seed| {
            // With no food and no upkeep, nobody is born or dies so soon.
            let unselected = [("meal", "0"), ("upkeep", "0")];
            let [founders, _] = graze(&mut bench.start("brains", seed, &unselected)?, 300)?;
            let mut sighted = bench.start("brains", seed, &[])?;
            let [early, _] = graze(&mut sighted, MINUTE / 2)?;
            let [steering, plants] = graze(&mut sighted, MINUTE / 2)?;
            let [steers] = fields(&mut sighted, ["steers"])?;
            let yellow = mean(steers.iter().map(|share| f64::from(*share > 0.7)));
            let mut blind = bench.start("brains", seed, &[("senses.plants", "false")])?;
            let [blind, blind_plants] = graze(&mut blind, MINUTE)?;
            Ok([founders, early, steering, yellow, plants, blind, blind_plants])
        })?;
    bench.require_mean("the founders steer as by chance", 0.45..0.55, &founders);
    bench.require_share(
        "steering is over 0.75 in half a minute",
        18,
        early.iter().map(|s| *s > 0.75),
    );
    bench.require_share("and after a minute", 20, steering.iter().map(|s| *s > 0.75));
    report("steering after half a minute", &early);
    report("steering after a minute", &steering);
    bench.require_mean("nearly all are yellow", 0.9.., &yellow);
    bench.require_mean("the blind steer as by chance", 0.45..0.55, &blind);
    let leaves_fewer = paired(&plants, &blind_plants, |sighted, blind| sighted < 0.6 * blind);
    bench.require_share("the sighted leave under 0.6 of what the blind do", 18, leaves_fewer);
    report("plants", &plants);
    report("plants when blind", &blind_plants);
    Ok(())
}

fn mutation(bench: &mut Bench) -> Result<()> {
    let [steering, plants, fixed] = over_seeds(6, ["steering", "plants", "fixed"], |seed| {
        let run = |settings| graze(&mut bench.start("brains", seed, settings)?, 3 * MINUTE);
        let ([steering, plants], [_, fixed]) = (run(&[])?, run(&[("mutation.weights", "0")])?);
        Ok([steering, plants, fixed])
    })?;
    let more = paired(&fixed, &plants, |fixed, plants| fixed - plants);
    bench.require_mean("more plants stand without mutation", 0.0.., &more);
    report("plants after three minutes", &plants);
    report("plants without mutation", &fixed);
    bench.require_share("steering is still over 0.75", 6, steering.iter().map(|s| *s > 0.75));
    report("steering", &steering);
    Ok(())
}

/// The step at which `steering` passes 0.7, between two censuses. Then its value, and that of
/// `plants`, after half a minute.
fn learning(bench: &Bench, preset: &str, seed: u64, crossover: Settings<'_>) -> Result<[f64; 3]> {
    const EVERY: u64 = 60;
    let censuses = bench.start(preset, seed, crossover)?.record(MINUTE / 2, EVERY)?;
    let steering: Vec<_> = censuses.iter().map(|census| measure(census, "steering")).collect();
    let passing = steering.windows(2).zip(0..).find(|(pair, _)| pair[1] > 0.7);
    let step = passing.map_or(f64::NAN, |(pair, before)| {
        (f64::from(before) + (0.7 - pair[0]) / (pair[1] - pair[0])) * EVERY as f64
    });
    let last = censuses.last().expect("a census");
    Ok([step, measure(last, "steering"), measure(last, "plants")])
}

/// The three begin with the same founders. The last needs a mate too, but takes nothing from it.
fn sex(bench: &mut Bench) -> Result<()> {
    const ARMS: [(&str, &str, Settings<'_>); 3] = [
        ("dividing", "brains", &[]),
        ("crossing", "brains/sexual", &[]),
        ("only mating", "brains/sexual", &[("crossover", "0")]),
    ];
    const FIGURES: [&str; 3] = ["step", "steering", "plants"];
    let names: [_; 9] = std::array::from_fn(|i| format!("{} {}", ARMS[i / 3].0, FIGURES[i % 3]));
    let columns = over_seeds(8, names.each_ref().map(String::as_str), |seed| {
        let mut figures = [0.0; 9];
        for ((_, preset, crossover), own) in ARMS.iter().zip(figures.chunks_mut(3)) {
            own.copy_from_slice(&learning(bench, preset, seed, crossover)?);
        }
        Ok(figures)
    })?;
    let forages = columns[4].iter().map(|steering| *steering > 0.75);
    bench.require_share("with two parents, steering is over 0.75 in half a minute", 7, forages);
    names.iter().zip(&columns).for_each(|(name, column)| report(name, column));
    for (i, (name, column)) in names.iter().zip(&columns).enumerate().skip(3) {
        report(&format!("{name}, less dividing"), &paired(column, &columns[i % 3], |a, b| a - b));
    }
    Ok(())
}

/// The shares of those with a diet under 0.3, between, and over 0.7.
fn diets(simulation: &mut Simulation) -> Result<[f64; 3]> {
    let census = simulation.census()?;
    let diet = census.species[0].genes.iter().find(|gene| gene.name == "diet").expect("a gene");
    Ok([0..6, 6..14, 14..20].map(|bins| {
        f64::from(diet.histogram[bins].iter().sum::<u32>()) / f64::from(census.population)
    }))
}

/// The kills in 200 steps, over four fresh worlds into which the creatures are scattered. Blinded
/// hunters have no weights from what they see of others, and the grazers are left as they are.
fn kills(bench: &Bench, evolved: &mut Simulation, is_blinded: bool) -> Result<u64> {
    let agents = evolved.agents()?;
    let field = |name: &str| agents.field(name).expect(name);
    let mut founders = Table::new().with("diet", field("diet")).with("size", field("size"));
    for index in 0..256 {
        let is_cut = |diet: f64| is_blinded && diet > 0.7 && (6..18).contains(&(index / 8));
        let weights = field(&format!("weights_{index}")).into_iter().zip(field("diet"));
        let weights = weights.map(|(weight, diet)| if is_cut(diet) { 0.0 } else { weight });
        founders = founders.with(format!("weights_{index}"), weights.collect::<Vec<_>>());
    }
    let in_world = |seed: u64| {
        let mut scenario = Scenario::preset("brains/predators")?;
        scenario.set("seed", 100 + seed)?;
        let mut places = Simulation::new(&bench.gpu, &scenario)?;
        let place = |places: &mut Simulation, axis| {
            places.agents().map(|all| all.field(axis).expect(axis)[..agents.len()].to_vec())
        };
        let founders = founders
            .clone()
            .with("x", place(&mut places, "x")?)
            .with("y", place(&mut places, "y")?);
        let mut world = Simulation::with_founders(&bench.gpu, &scenario, &founders)?;
        world.step(200)?;
        Ok(world.census()?.deaths.iter().find(|(cause, _)| *cause == "eaten").expect("a cause").1)
    };
    (0..4).map(in_world).sum()
}

/// The step from which the groups stay apart for `lasting` steps, the least share of either in that
/// time, and then the hunters' kills over those of blinded ones. NaN if none begins by step 20,000.
fn split(bench: &Bench, seed: u64, lasting: u64) -> Result<[f64; 3]> {
    let mut simulation = bench.start("brains/predators", seed, &[])?;
    let (mut step, mut split, mut least) = (0, None, 1.0_f64);
    // The groups are apart while each is over a tenth of all, and over twice those between.
    while split.map_or(step < 20_000, |since| step < since + lasting) {
        simulation.step(500)?;
        step += 500;
        let [grazers, mixed, hunters] = diets(&mut simulation)?;
        if grazers.min(hunters) > (2.0 * mixed).max(0.1) {
            split.get_or_insert(step);
            least = least.min(grazers).min(hunters);
        } else {
            (split, least) = (None, 1.0);
        }
    }
    let Some(split) = split else { return Ok([f64::NAN; 3]) };
    let sighted = kills(bench, &mut simulation, false)?;
    Ok([split as f64, least, sighted as f64 / kills(bench, &mut simulation, true)? as f64])
}

fn hunters(bench: &mut Bench, seeds: u64, least: u32, lasting: u64) -> Result<()> {
    let mut columns = over_seeds(seeds, ["split at", "least share", "kills by sight"], |seed| {
        split(bench, seed, lasting)
    })?;
    let has_split = columns[0].iter().map(|step| !step.is_nan());
    bench.require_share(&format!("two groups stay apart for {lasting} steps"), least, has_split);
    columns.iter_mut().for_each(|column| column.retain(|figure| !figure.is_nan()));
    let [steps, shares, gains] = columns;
    report("they split at step", &steps);
    report("the least share of either", &shares);
    bench.require_mean("hunters kill more than blinded ones, by a factor", 1.0.., &gains);
    Ok(())
}

fn hunting(bench: &mut Bench) -> Result<()> {
    hunters(bench, 20, 15, 5000)
}

fn lasting(bench: &mut Bench) -> Result<()> {
    hunters(bench, 3, 3, 100_000)
}

/// Both worlds take turns, since a shared machine's speed drifts.
fn scale(bench: &mut Bench) -> Result<()> {
    let mut options = teem::GpuOptions::default();
    options.memory_bytes = Some(1_500_000_000);
    let mut brains = Simulation::new(
        &teem::Gpu::new(&options)?,
        Scenario::preset("brains/million")?.set("seed", 1)?,
    )?;
    let alive = brains.census()?.population;
    bench.require(alive == 1_000_000, format_args!("{alive} start within a budget of 1.5 GB"));
    let mut primordial = bench.start("primordial/million", 1, &[])?;
    let time = |simulation: &mut Simulation| {
        let start = Instant::now();
        simulation.step(2).map(|()| start.elapsed().as_secs_f64() * 500.0)
    };
    for (warm_up, steps) in [(10, "11-20"), (100, "121-130")] {
        brains.step(warm_up)?;
        primordial.step(warm_up)?;
        let turns = (0..5)
            .map(|_| Ok([time(&mut brains)?, time(&mut primordial)?]))
            .collect::<Result<Vec<_>>>()?;
        let [own, other] = [0, 1].map(|world| mean(turns.iter().map(|turn| turn[world])));
        let alive = [brains.census()?.population, primordial.census()?.population];
        note(format_args!(
            "steps {steps}: {own:.0} ms against Primordial's {other:.0}, or {:.2} times, with {alive:?} alive",
            own / other
        ));
    }
    Ok(())
}
