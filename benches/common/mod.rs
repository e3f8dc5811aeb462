//! What the long benchmarks share: named sections, printed figures, and an exit status.

mod seeds;

use std::fmt::Display;
use std::process::ExitCode;

pub use seeds::{over_seeds, paired, report};
use teem::{Gpu, GpuOptions, Result, Scenario, Simulation};

pub type Section = (&'static str, fn(&mut Bench) -> Result<()>);

pub struct Bench {
    pub gpu: Gpu,
    failures: u32,
}

impl Bench {
    /// A world at step 0. `settings` are keys and values as for `--set`.
    pub fn start(&self, preset: &str, seed: u64, settings: &[(&str, &str)]) -> Result<Simulation> {
        let mut scenario = Scenario::preset(preset)?;
        scenario.set("seed", seed)?;
        for (key, value) in settings {
            scenario.set(key, value)?;
        }
        Simulation::new(&self.gpu, &scenario)
    }

    /// Prints a criterion with the figures that decide it.
    pub fn require(&mut self, holds: bool, figures: impl Display) {
        println!("{} {figures}", if holds { "ok    " } else { "FAILED" });
        self.failures += u32::from(!holds);
    }
}

/// Prints a figure on which no criterion rests, such as a time. Those depend on the machine.
pub fn note(figures: impl Display) {
    println!("       {figures}");
}

/// Runs the sections named on the command line, or all of them.
pub fn run(sections: &[Section]) -> ExitCode {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|a| !a.starts_with('-')).collect();
    let names: Vec<&str> = sections.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no section '{unknown}'; the sections are {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    let failures = Gpu::new(&GpuOptions::default()).and_then(|gpu| {
        println!("adapter: {}", gpu.adapter());
        let mut bench = Bench { gpu, failures: 0 };
        for (name, section) in sections {
            if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
                println!("\n{name}");
                section(&mut bench)?;
            }
        }
        Ok(bench.failures)
    });
    match failures {
        Ok(0) => return ExitCode::SUCCESS,
        Ok(failures) => eprintln!("{failures} criteria failed"),
        Err(error) => eprintln!("error: {error}"),
    }
    ExitCode::FAILURE
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), v| (sum + v, count + 1.0));
    sum / count
}

/// The named fields of every agent. It panics on a name that the world does not have.
pub fn fields<const N: usize>(
    simulation: &mut Simulation,
    names: [&str; N],
) -> Result<[Vec<f64>; N]> {
    let agents = simulation.agents()?;
    Ok(names.map(|name| agents.field(name).expect(name)))
}

/// One of a world file's measures. NaN if it has no value.
pub fn measure(census: &teem::Census, name: &str) -> f64 {
    let found = census.measures.iter().find(|(known, _)| *known == name);
    found.and_then(|(_, value)| *value).unwrap_or(f64::NAN)
}
