//! A wall of live variations of one scenario, and the trail of choices that has led to it.
//!
//! Each variation is a lone world. They share their pipelines and a clock. A batch would save
//! dispatches, but no picture can be drawn from its buffers, and it waits for the GPU at every turn.

pub mod tile;
pub mod variation;

use std::collections::{BTreeMap, BTreeSet};

use tile::{Drawing, Tile};
use web_time::Instant;

use super::playback::{Pace, SPEEDS};
use crate::engine::clock::STEPS_PER_SECOND;
use crate::engine::hash::threefry;
use crate::engine::random::fresh_seed;
use crate::error::Result;
use crate::gpu::{Footprint, Gpu};
use crate::job::Job;
use crate::scenario::Scenario;

pub const TILES: usize = 9;
/// For one variation that the world accepts, and that fits.
const MAX_TRIES: u64 = 20;
/// The steps between two pictures may take this long, or as long as the pictures do.
const ROUND_MS: f64 = 25.0;
const MAX_ROUND_STEPS: f64 = 256.0;

/// All that nine variations follow from.
#[derive(Clone)]
pub struct Generation {
    pub parent: Scenario,
    /// Those of the parameters that may change.
    pub keys: BTreeSet<String>,
    /// From 0 to 1.
    pub stray: f64,
    bits: u64,
}

impl Generation {
    /// With no more than `room` for each. In the end it is the parent itself.
    fn variation(&self, place: u64, gpu: &Gpu, room: Footprint) -> Scenario {
        let bits = |attempt| threefry(threefry(self.bits, place), attempt);
        let varied =
            |attempt| variation::varied(&self.parent, &self.keys, self.stray, bits(attempt));
        let fits = |child: &Scenario| {
            let blueprint = child.clone().fitted_to(gpu.config).blueprint();
            blueprint.and_then(|it| it.buffers()).is_ok_and(|all| Footprint::of(&all).fits(room))
        };
        (0..MAX_TRIES).map(varied).find(fits).unwrap_or_else(|| self.parent.clone())
    }
}

pub struct Explore {
    /// The last is on the wall.
    trail: Vec<Generation>,
    /// Empty until they have been founded.
    pub tiles: Vec<Tile>,
    /// With none, the window shows its own run.
    pub drawing: Option<Drawing>,
    /// Whether its camera has yet to learn the shape of the pictures.
    pub is_unframed: bool,
    pub pace: Pace,
    /// The step that all are to reach.
    pub goal: u64,
    /// By name, those that have been kept as presets, with the commands that draw them.
    pub starred: BTreeMap<String, String>,
    /// The scenario of the run that it was last opened from.
    root: Option<Scenario>,
    founding: Option<Job<Vec<Tile>>>,
    /// Whether the wall has changed since that began.
    is_stale: bool,
    steps_owed: f64,
    last_round: Instant,
}

impl Default for Explore {
    fn default() -> Self {
        let (trail, tiles, drawing, pace, goal, starred) = Default::default();
        let (root, founding, is_stale, steps_owed) = Default::default();
        let last_round = Instant::now();
        Self {
            trail,
            tiles,
            drawing,
            is_unframed: false,
            pace,
            goal,
            starred,
            root,
            founding,
            is_stale,
            steps_owed,
            last_round,
        }
    }
}

impl Explore {
    pub fn is_open(&self) -> bool {
        self.drawing.is_some()
    }

    pub fn trail(&self) -> &[Generation] {
        &self.trail
    }

    /// From a run that has not changed since the last time, it goes on where it was left.
    pub fn open(&mut self, root: Scenario, drawing: Drawing) {
        let old = self.root.replace(root.clone()).filter(|old| old.model == root.model);
        if old.is_none() {
            self.trail.clear();
        }
        let is_same = |old: &Scenario| {
            (&old.values, old.seed, old.scale) == (&root.values, root.seed, root.scale)
        };
        if !old.as_ref().is_some_and(is_same) {
            self.descend(root);
        }
        self.drawing = Some(drawing);
        self.restart();
    }

    pub fn close(&mut self) {
        self.drawing = None;
        self.restart();
    }

    /// Makes `parent` that of the next nine.
    pub fn descend(&mut self, parent: Scenario) {
        let (keys, stray) = match self.trail.last() {
            Some(last) => (last.keys.clone(), last.stray),
            None => (variation::usual_keys(&parent), 0.5),
        };
        self.trail.push(Generation { parent, keys, stray, bits: fresh_seed() });
        self.restart();
    }

    pub fn go_back(&mut self) {
        if self.trail.len() > 1 {
            self.trail.pop();
            self.restart();
        }
    }

    /// Changes how the nine on the wall stray.
    pub fn adjust(&mut self, change: impl FnOnce(&mut Generation)) {
        self.trail.last_mut().map(change);
        self.restart();
    }

    /// Founds the wall anew, and lets it play, since at step 0 all look alike.
    pub fn restart(&mut self) {
        self.pace.set_paused(false);
        self.founding.iter().for_each(Job::cancel);
        (self.tiles, self.goal, self.is_stale) = (Vec::new(), 0, true);
    }

    /// Whether the GPU needs looking after before the next frame.
    pub fn is_busy(&self) -> bool {
        self.founding.is_some()
            || (self.is_open() && self.is_stale)
            || self.tiles.iter().any(|tile| tile.is_busy(self.goal))
    }

    /// A driver may crash if the process ends while a thread is inside it.
    pub fn finish(&mut self) {
        self.close();
        self.founding.iter_mut().for_each(Job::abandon);
    }

    /// Takes in what is done, and starts what is due. The window's own run holds `taken_bytes`.
    /// Returns whether there is news to show.
    pub async fn advance(&mut self, gpu: &Gpu, taken_bytes: u64) -> Result<bool> {
        let founded = self.founding.as_mut().and_then(Job::poll);
        let mut has_news = founded.is_some();
        if let Some(founded) = founded {
            (self.founding, self.last_round) = (None, Instant::now());
            if !self.is_stale {
                self.tiles = founded?;
            }
        }
        if self.is_stale && self.founding.is_none() && !self.is_unframed {
            self.found(gpu, taken_bytes);
        }
        for tile in &mut self.tiles {
            has_news |= tile.advance(self.goal).await?;
        }
        if !self.tiles.is_empty() && !self.is_busy() && self.begin_round() {
            for tile in &mut self.tiles {
                tile.advance(self.goal).await?;
            }
        }
        Ok(has_news)
    }

    fn found(&mut self, gpu: &Gpu, taken_bytes: u64) {
        let Some((generation, drawing)) = self.trail.last().cloned().zip(self.drawing.clone())
        else {
            return;
        };
        let total = gpu.room.total.saturating_sub(taken_bytes) / TILES as u64;
        let (gpu, room) = (gpu.clone(), Footprint { total, ..gpu.room });
        self.is_stale = false;
        self.founding = Some(Job::start(async move |cancel| {
            let mut tiles = Vec::new();
            for place in (0..TILES as u64).take_while(|_| !cancel.is_requested()) {
                let scenario = generation.variation(place, &gpu, room);
                let differences = variation::differences(&scenario, &generation.parent);
                tiles.push(Tile::found(&gpu, scenario, differences, &drawing).await?);
            }
            Ok(tiles)
        }));
    }

    /// Moves the goal on by the steps that are due, and returns whether there were any.
    fn begin_round(&mut self) -> bool {
        let now = Instant::now();
        let seconds = (now - std::mem::replace(&mut self.last_round, now)).as_secs_f64();
        let rate = (SPEEDS[self.pace.speed] * STEPS_PER_SECOND).min(1e9);
        let step_ms: f64 = self.tiles.iter().map(|tile| tile.step_ms).sum();
        let affordable = (500.0 * seconds).clamp(ROUND_MS, 10.0 * ROUND_MS) / step_ms.max(1e-3);
        let most = if self.goal == 0 { 1.0 } else { affordable.clamp(1.0, MAX_ROUND_STEPS) };
        let owed = if self.pace.paused { 0.0 } else { self.steps_owed + seconds * rate };
        self.steps_owed = owed.min(most + 0.99).fract();
        let steps = owed.min(most) as u64;
        self.goal += steps;
        steps > 0
    }
}
