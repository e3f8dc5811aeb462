//! The run's picture, and the questions that go with it.

use super::{Progress, Session};

use glam::UVec2;

use crate::error::Result;
use crate::render::{Look, Passes};
use crate::simulation::grid_map::GridMap;
use crate::simulation::probe::Question;

impl Session {
    /// Has the next frame draw the world, whether or not it has changed.
    pub fn redraw(&mut self) {
        self.drawn = None;
    }

    /// The step that the picture shows, once there is one.
    pub fn drawn_step(&self) -> Option<u64> {
        self.drawn.as_ref().map(|(progress, ..)| progress.step)
    }

    pub fn map_occupancy(&mut self) -> Result<()> {
        if self.occupancy.is_none() && !self.agents().is_absent {
            self.occupancy = Some(GridMap::new(&self.simulation)?);
        }
        self.occupancy.as_mut().map_or(Ok(()), |map| map.ask(&self.simulation, self.census.step))
    }

    /// Draws the world unless the last picture still holds, and returns whether it did.
    pub fn draw(
        &mut self,
        passes: &mut Passes<'_>,
        look: &Look,
        size: UVec2,
        question: Question,
    ) -> Result<bool> {
        // The pieces of a slow step change nothing that shows until the last.
        let step = if self.is_slow() { self.step } else { self.simulation.steps_begun() };
        // The steps of a replay would only flicker past.
        let is_held = self.seeking.is_some() || self.keeps_picture;
        let held = self.drawn.as_ref().filter(|_| is_held).map(|drawn| drawn.0);
        let progress = held.unwrap_or(Progress { step, ..self.progress() });
        // Both pictures use one camera uniform, and the markers need it to be the large one's.
        if self.minimap.draw(
            &self.simulation,
            &self.camera,
            &look.colouring,
            (progress.step, progress.edits),
        )? {
            self.drawn = None;
        }
        let wanted = (progress, self.camera, look.clone(), size);
        let has_changed = self.drawn.replace(wanted.clone()) != Some(wanted);
        if has_changed {
            self.renderer.draw(passes, &self.camera, look, size, step)?;
        }
        if self.seeking.is_none() {
            let place = question.pointer.map(|(at, _)| self.camera.place_under(at, size.as_vec2()));
            self.cells.ask(&self.simulation, place, has_changed)?;
            self.probe.ask(&mut self.simulation, question, has_changed)?;
        }
        Ok(has_changed)
    }
}
