//! Runs every world for 300,000 steps, and checks that memory stays flat and the books balance:
//! `cargo bench --bench soak [-- WORLD...]`. It reads its own memory from `/proc`, so it needs Linux.

use std::process::ExitCode;

use teem::{Gpu, GpuOptions, Scenario, Simulation};

const STEPS: u64 = 300_000;
/// Driver and allocator pools fill at first, so growth counts from here.
const SETTLED: u64 = 30_000;
const MAX_GROWTH_KB: u64 = 4096;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn resident_kb() -> Outcome<u64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    Ok(line.ok_or("the resident size is not reported")?.trim_end_matches("kB").trim().parse()?)
}

fn soak(gpu: &Gpu, world: &str) -> Outcome<bool> {
    let mut simulation =
        Simulation::new(gpu, Scenario::preset(world)?.set("seed", 1)?.set("population", 100)?)?;
    if world == "primordial" {
        // Or the hundred would multiply to thousands, and the run would take much longer.
        simulation.set("food.spawn_rate", 200)?;
    }
    let founders = u64::from(simulation.census()?.population);
    let (mut settled_kb, mut most_kb, mut is_balanced) = (0, 0, true);
    for step in (1000..=STEPS).step_by(1000) {
        simulation.step(1000)?;
        let census = simulation.census()?;
        let deaths: u64 = census.deaths.iter().map(|(_, count)| count).sum();
        is_balanced &= u64::from(census.population) + deaths == founders + census.births;
        most_kb = most_kb.max(resident_kb()?);
        if step == SETTLED {
            settled_kb = most_kb;
        }
    }
    let census = simulation.census()?;
    println!(
        "{world}: {} alive after {} births, books balanced: {is_balanced}, resident {settled_kb} kB at step {SETTLED} and at most {most_kb} kB by step {STEPS}",
        census.population, census.births
    );
    Ok(is_balanced && most_kb <= settled_kb + MAX_GROWTH_KB)
}

fn main() -> Outcome<ExitCode> {
    let mut worlds: Vec<String> =
        std::env::args().skip(1).filter(|a| !a.starts_with('-')).collect();
    if worlds.is_empty() {
        worlds
            .extend(Scenario::preset_names().filter(|name| !name.contains('/')).map(String::from));
    }
    let gpu = Gpu::new(&GpuOptions::default())?;
    println!("adapter: {}", gpu.adapter());
    let passed = worlds.iter().map(|world| soak(&gpu, world)).collect::<Outcome<Vec<_>>>()?;
    Ok(if passed.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
