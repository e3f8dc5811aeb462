//! Steps a simulation in real time without ever waiting for it.

use web_time::Instant;

use crate::engine::clock::STEPS_PER_SECOND;
use crate::error::Result;
use crate::simulation::Simulation;

/// Multiples of real time. The last is as fast as it goes.
pub const SPEEDS: [f64; 8] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, f64::INFINITY];
/// The most time that a slow frame makes up for. Past it the world slows, and no work piles up.
const MAX_SECONDS_OWED: f64 = 0.1;
/// The most that presses of Step can ask for at once.
pub const MAX_STEPS_AHEAD: u64 = 8;
/// Short enough that a frame can slip in between two submits.
pub const SUBMIT_MS: f64 = 10.0;

/// What the user asked for, which outlasts a restart.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub paused: bool,
    /// An index into [`SPEEDS`].
    pub speed: usize,
    /// Whether a fault in the rules has paused the world, so that an edit or a restart lets it go on.
    is_halted: bool,
}

impl Default for Pace {
    fn default() -> Self {
        Self { paused: false, speed: 2, is_halted: false }
    }
}

impl Pace {
    pub const PAUSED: Self = Self { paused: true, speed: 0, is_halted: false };

    /// By the user's choice, which no edit or restart overrules.
    pub fn set_paused(&mut self, paused: bool) {
        (self.paused, self.is_halted) = (paused, false);
    }

    pub fn slow_down(&mut self) {
        self.speed = self.speed.saturating_sub(1);
    }

    pub fn speed_up(&mut self) {
        self.speed = (self.speed + 1).min(SPEEDS.len() - 1);
    }

    /// Pauses for a fault in the rules.
    pub fn halt(&mut self) {
        self.is_halted |= !self.paused;
        self.paused = true;
    }

    pub fn resume_if_halted(&mut self) {
        self.paused &= !std::mem::take(&mut self.is_halted);
    }
}

pub struct Playback {
    /// While paused, steps are taken up to this one.
    pub until: u64,
    /// No step is taken past this one.
    pub stop_at: Option<u64>,
    /// The speed reached lately, as a multiple of real time.
    pub speed: f64,
    steps_owed: f64,
    last_call: Instant,
    measured_from: (Instant, u64),
}

impl Playback {
    pub fn new(step: u64) -> Self {
        let now = Instant::now();
        Self {
            until: step,
            stop_at: None,
            speed: 0.0,
            steps_owed: 0.0,
            last_call: now,
            measured_from: (now, step),
        }
    }

    /// Submits the steps that are due. With `holds`, only what is left of the step under way.
    pub async fn submit(
        &mut self,
        simulation: &mut Simulation,
        pace: Pace,
        holds: bool,
        census_every: u64,
    ) -> Result<()> {
        let now = Instant::now();
        let elapsed = (now - std::mem::replace(&mut self.last_call, now)).as_secs_f64();
        let rate = (SPEEDS[pace.speed] * STEPS_PER_SECOND).min(1e9);
        let owed = (self.steps_owed + elapsed * rate).min((MAX_SECONDS_OWED * rate).max(2.0));
        self.steps_owed = if pace.paused { 0.0 } else { owed };

        let before = simulation.steps_begun();
        let end = if holds { before } else { self.until.max(before + self.steps_owed as u64) };
        let end = end.min(self.stop_at.unwrap_or(end));
        while simulation.submit(end, Some(census_every)).await? {}
        // A world that halts for room falls back from the steps that were begun.
        let steps_since = |step| simulation.steps_begun().saturating_sub(step);
        self.steps_owed = (self.steps_owed - steps_since(before) as f64).max(0.0);

        let (since, first) = self.measured_from;
        let (seconds, steps) = ((now - since).as_secs_f64(), steps_since(first));
        if pace.paused || (seconds > 1.0 && steps > 0) {
            self.speed = if pace.paused { 0.0 } else { steps as f64 / seconds / STEPS_PER_SECOND };
            self.measured_from = (now, simulation.steps_begun());
        }
        Ok(())
    }
}
