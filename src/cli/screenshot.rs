//! `teem run --screenshot`

use std::path::Path;

use glam::UVec2;

use crate::error::Result;
use crate::platform::Wait;
use crate::render::{TRAIL_STEPS, Viewpoint};
use crate::simulation::{Simulation, Viewfinder};

/// What a run's pictures and its video show.
pub struct Shot {
    /// The scenario's own, with the field of `--colour`.
    pub viewpoint: Viewpoint,
    pub size: UVec2,
    pub close_up: Option<f32>,
}

pub struct Screenshots {
    shot: Shot,
    /// Made when it is first needed.
    viewfinder: Option<Viewfinder>,
}

impl Screenshots {
    pub fn new(shot: Shot) -> Self {
        Self { shot, viewfinder: None }
    }

    /// How many steps may follow at once, when a picture is due in `steps`. The last ones before it
    /// are taken singly, if their trails show in it.
    pub fn steps_at_once(&self, steps: u64) -> u64 {
        let has_trails = self.shot.viewpoint.trails == Some(true);
        if has_trails { steps.saturating_sub(TRAIL_STEPS).max(1) } else { steps }
    }

    /// Adds the idle world to the trails of a picture that is due in `steps`.
    pub fn prepare(&mut self, simulation: &mut Simulation, steps: u64) -> Result<()> {
        if self.shot.viewpoint.trails == Some(true) && (1..=TRAIL_STEPS).contains(&steps) {
            self.viewfinder(simulation)?.expose(simulation).wait()?;
        }
        Ok(())
    }

    pub fn save(&mut self, simulation: &mut Simulation, path: &Path) -> Result<()> {
        simulation.come_to_rest().wait()?;
        self.viewfinder(simulation)?.take(simulation).wait()?.save_png(path)
    }

    fn viewfinder(&mut self, simulation: &Simulation) -> Result<&mut Viewfinder> {
        let Shot { viewpoint, size, close_up } = &self.shot;
        let viewfinder = match self.viewfinder.take() {
            Some(viewfinder) => viewfinder,
            None => Viewfinder::for_stills(simulation, viewpoint, *size)?
                .close_up(simulation, *close_up),
        };
        Ok(self.viewfinder.insert(viewfinder))
    }
}
