//! Checks the worlds of networks against what is known of their models, and measures what links
//! cost: `cargo bench --bench links [-- SECTION...]`.

pub mod common;

use std::collections::HashMap;
use std::process::Command;
use std::time::Instant;

use common::{Bench, mean, measure};
use teem::{Result, Scenario, Simulation};

/// None of them was used to tune a world.
const SEEDS: std::ops::Range<u64> = 1001..1004;

fn main() -> std::process::ExitCode {
    common::run(&[
        ("contagion", contagion),
        ("hubs", hubs),
        ("voters", voters),
        ("wealth", wealth),
        ("speed", speed),
        ("memory", memory),
    ])
}

fn require_near(bench: &mut Bench, what: &str, found: &[f64], expected: f64) {
    bench.require(
        found.iter().all(|it| (it - expected).abs() < 0.01),
        format_args!("{what}: {found:.3?}, expected {expected:.3}"),
    );
}

/// The share that an outbreak reaches solves r = 1 - exp(-degree * transmission * r).
fn contagion(bench: &mut Bench) -> Result<()> {
    for transmission in [0.3f64, 0.4, 0.6] {
        let (text, mut shares) = (transmission.to_string(), Vec::new());
        for seed in SEEDS {
            let settings = [("count", "200000"), ("first_cases", "30"), ("transmission", &text)];
            let mut people = bench.start("contagion", seed, &settings)?;
            let mut reached = [-1.0, 0.0];
            while reached[0] < reached[1] {
                people.step(5)?;
                reached = [reached[1], measure(&people.census()?, "reached")];
            }
            shares.push(reached[1]);
        }
        let expected = (0..1000).fold(1.0, |r, _| 1.0 - (-5.0 * transmission * r).exp());
        require_near(bench, &format!("reached at {transmission}"), &shares, expected);
    }
    Ok(())
}

/// A share of 4 / (k (k + 1) (k + 2)) has k links.
fn hubs(bench: &mut Bench) -> Result<()> {
    let mut ends = Vec::new();
    for seed in SEEDS {
        let mut network = bench.start("hubs", seed, &[("count", "30000")])?;
        network.step(2000)?;
        ends.push(network.census()?);
    }
    bench.require(ends.iter().all(|end| end.stopped_at.is_some()), "all have joined");
    let of_each = |name| Vec::from_iter(ends.iter().map(|end| measure(end, name)));
    require_near(bench, "with one link", &of_each("with_one"), 2.0 / 3.0);
    require_near(bench, "with two", &of_each("with_two"), 1.0 / 6.0);
    println!("       the largest hub has {:?}", of_each("max_degree"));
    Ok(())
}

/// The sizes of the groups of two or more that links hold together, rising.
fn groups(network: &mut Simulation) -> Result<Vec<usize>> {
    let (links, mut partners) = (network.links()?, HashMap::<u64, Vec<u64>>::new());
    let [sources, targets] = ["source", "target"].map(|name| links.field(name).expect(name));
    for (a, b) in sources.into_iter().zip(targets).map(|(a, b)| (a as u64, b as u64)) {
        partners.entry(a).or_default().push(b);
        partners.entry(b).or_default().push(a);
    }
    let mut sizes = Vec::new();
    while let Some(&first) = partners.keys().next() {
        let (mut waiting, before) = (vec![first], partners.len());
        while let Some(id) = waiting.pop() {
            waiting.extend(partners.remove(&id).unwrap_or_default());
        }
        sizes.push(before - partners.len());
    }
    sizes.sort_unstable();
    Ok(sizes)
}

fn voters(bench: &mut Bench) -> Result<()> {
    const COUNT: f64 = 400.0;
    for (rewiring, is_giant) in [("0.04", true), ("0.8", false)] {
        let (mut shares, mut counts, mut ends) = (Vec::new(), Vec::new(), Vec::new());
        for seed in SEEDS {
            let settings = [("count", "400"), ("opinions", "40"), ("rewiring", rewiring)];
            let mut network = bench.start("voters", seed, &settings)?;
            network.step(100_000)?;
            ends.extend(network.stopped_at());
            let sizes = groups(&mut network)?;
            shares.push(sizes.last().map_or(0.0, |size| *size as f64 / COUNT));
            counts.push(sizes.len());
        }
        let fits = |share: &f64| if is_giant { *share > 0.7 } else { *share < 0.2 };
        bench.require(
            ends.len() == SEEDS.count() && shares.iter().all(fits),
            format_args!(
                "rewiring {rewiring}: ends in step {ends:?} with {counts:?} groups, of which the \
                 largest holds {shares:.2?}"
            ),
        );
    }
    Ok(())
}

/// A share of the root of 2, less 1, comes to have nothing.
fn wealth(bench: &mut Bench) -> Result<()> {
    let (mut shares, mut is_conserved) = (Vec::new(), true);
    for seed in SEEDS {
        let censuses = bench.start("wealth", seed, &[("count", "20000")])?.record(1000, 10)?;
        is_conserved &= censuses.iter().all(|it| measure(it, "total") == 20_000.0);
        shares.push(mean(censuses[50..].iter().map(|it| measure(it, "penniless"))));
    }
    bench.require(is_conserved, "the total never changes");
    require_near(bench, "penniless", &shares, 2f64.sqrt() - 1.0);
    Ok(())
}

/// Medians of three turns each, at a million agents.
fn speed(bench: &mut Bench) -> Result<()> {
    const STEPS: u64 = 3;
    let million = |mut scenario: Scenario, settings: &[(&str, &str)]| {
        for (key, value) in [("population", "1M"), ("seed", "1")].iter().chain(settings) {
            scenario.set(key, value)?;
        }
        Simulation::new(&bench.gpu, &scenario)
    };
    let changing = include_str!("../wgsl/worlds/contagion.wgsl").replace(
        "    me.position = mix(",
        "    if chance(0.001) { link_to(random_agent()); }\n    me.position = mix(",
    );
    let mut worlds = [
        ("primordial", million(Scenario::preset("primordial")?, &[])?),
        ("five links each", million(Scenario::preset("contagion")?, &[])?),
        ("ten links each", million(Scenario::preset("contagion")?, &[("degree", "10")])?),
        ("five, with new ones in every step", million(Scenario::from_wgsl(&changing)?, &[])?),
    ];
    let mut times = [const { Vec::new() }; 4];
    for _ in 0..3 {
        for ((_, world), times) in worlds.iter_mut().zip(&mut times) {
            let began = Instant::now();
            world.step(STEPS)?;
            times.push(began.elapsed().as_secs_f64() * 1e3 / STEPS as f64);
            times.sort_by(f64::total_cmp);
        }
    }
    for ((name, _), own) in worlds.iter().zip(&times) {
        println!("       {name}: {:.0} ms, {:.2} of Primordial's", own[1], own[1] / times[0][1]);
    }
    Ok(())
}

/// What a million agents take with five links each, beyond what they take with none.
fn memory(bench: &mut Bench) -> Result<()> {
    let bytes = |degree: &str| {
        let output = Command::new(env!("CARGO_BIN_EXE_teem"))
            .args(["run", "contagion/million", "--steps", "1", "--json", "--set", degree])
            .output()
            .expect("teem runs");
        let summary: serde_json::Value = serde_json::from_slice(&output.stdout).expect("a summary");
        summary["gpu_bytes"].as_f64().expect("the memory")
    };
    let each = (bytes("degree=5") - bytes("degree=0")) / 2_500_000.0;
    bench.require(each <= 48.0, format_args!("a link without fields takes {each:.1} bytes"));
    Ok(())
}
