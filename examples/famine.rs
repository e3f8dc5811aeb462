//! Branches one world, starves one branch, and saves what is left of it.
//!
//! `cargo run --release --example famine`

use teem::{Gpu, GpuOptions, Scenario, Simulation};

fn main() -> teem::Result<()> {
    let gpu = Gpu::new(&GpuOptions::default())?;
    let mut fed = Simulation::new(&gpu, Scenario::preset("primordial")?.set("seed", 7)?)?;
    fed.step(300)?;

    let mut starved = Simulation::restore(&gpu, &fed.snapshot()?)?;
    starved.set("food.spawn_rate", 500)?;
    for _ in 0..5 {
        fed.step(300)?;
        starved.step(300)?;
        let (fed, starved) = (fed.census()?, starved.census()?);
        println!("step {}: {} fed, {} starved", fed.step, fed.population, starved.population);
    }

    starved.snapshot()?.save("famine.teem")?;
    starved.agents()?.save_csv("famine.csv")?;
    starved.render(1280, 720)?.save_png("famine.png")?;
    println!("wrote famine.teem, famine.csv and famine.png");
    Ok(())
}
