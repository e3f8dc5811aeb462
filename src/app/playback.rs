//! Steps a simulation in real time without ever waiting for it.

use std::time::Instant;

use crate::engine::clock::STEPS_PER_SECOND;
use crate::error::Result;
use crate::simulation::Simulation;

/// The most steps that a slow frame makes up for. Past it the world slows, and no work piles up.
const MOST_STEPS_OWED: f64 = 4.0;

pub struct Playback {
    pub paused: bool,
    pub step: u64,
    pub population: u32,
    steps_owed: f64,
    last_frame: Instant,
}

impl Playback {
    pub fn new(simulation: &mut Simulation) -> Result<Self> {
        let census = simulation.census()?;
        simulation.runner.pacer.target_ms = 10.0;
        let (step, population) = (census.step, census.population);
        Ok(Self { paused: false, step, population, steps_owed: 0.0, last_frame: Instant::now() })
    }

    /// Takes in what has come back, and submits the steps that are due.
    pub fn advance(&mut self, simulation: &mut Simulation) -> Result<()> {
        let runner = &mut simulation.runner;
        while let Some(report) = runner.poll()? {
            (self.step, self.population) = (report.tally.step, report.tally.population());
        }
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        let due = self.steps_owed + elapsed.as_secs_f64() * STEPS_PER_SECOND;
        self.steps_owed = if self.paused { 0.0 } else { due.min(MOST_STEPS_OWED) };

        let before = runner.begun();
        while runner.submit(before + self.steps_owed as u64, None)? {}
        self.steps_owed -= (runner.begun() - before) as f64;
        Ok(())
    }
}
