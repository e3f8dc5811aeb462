//! One variation on the wall: a world of its own, with a picture.

use glam::UVec2;

use crate::engine::ancestry::Family;
use crate::engine::hash::threefry;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::render::{Camera, Look, Passes, Renderer, Showing};
use crate::scenario::Scenario;
use crate::simulation::Simulation;

/// How every tile is drawn.
#[derive(Clone, PartialEq)]
pub struct Drawing {
    pub camera: Camera,
    pub look: Look,
    pub size: UVec2,
    pub format: wgpu::TextureFormat,
}

struct World {
    simulation: Simulation,
    renderer: Renderer,
    /// The simulation's bindings that the renderer was made for.
    bindings: u64,
    drawn: Option<(u64, Drawing)>,
}

pub struct Tile {
    pub scenario: Scenario,
    pub name: String,
    /// What sets it apart from its parent.
    pub differences: Vec<String>,
    /// Why it takes no more steps.
    pub trouble: Option<String>,
    /// The time that a step last took on the GPU.
    pub step_ms: f64,
    /// With none, it could not be founded.
    world: Option<World>,
}

impl Tile {
    /// It is drawn once, so that no frame has to bind its picture.
    pub async fn found(
        gpu: &Gpu,
        scenario: Scenario,
        differences: Vec<String>,
        drawing: &Drawing,
    ) -> Result<Self> {
        let settings = format!("{:?} {:?}", scenario.seed, scenario.values);
        let name = Family::name_for(settings.bytes().map(u64::from).fold(0, threefry));
        let mut tile =
            Self { scenario, name, differences, trouble: None, step_ms: 0.0, world: None };
        match Simulation::new_async(gpu, &tile.scenario).await {
            Ok(simulation) => {
                let (renderer, bindings) =
                    (simulation.renderer(drawing.format), simulation.rebinding_count());
                tile.world = Some(World { simulation, renderer, bindings, drawn: None });
            }
            Err(error) => tile.trouble = Some(error.to_string()),
        }
        let mut passes = Passes::new(gpu, None);
        tile.draw(&mut passes, drawing)?;
        gpu.finish(Some(passes.encoder.finish())).await.map(|()| tile)
    }

    /// That which its picture shows.
    pub fn step(&self) -> u64 {
        let drawn = self.world.as_ref().and_then(|world| world.drawn.as_ref());
        drawn.map_or(0, |(step, _)| *step)
    }

    /// Whether it has steps under way, or has yet to reach `goal`.
    pub fn is_busy(&self, goal: u64) -> bool {
        let is_busy = |World { simulation, .. }: &World| {
            let is_behind = simulation.steps_begun() < goal && simulation.stopped_at().is_none();
            !simulation.is_idle() || is_behind
        };
        self.trouble.is_none() && self.world.as_ref().is_some_and(is_busy)
    }

    /// Takes in what has come back, and submits steps up to `goal`. Returns whether there is news.
    pub async fn advance(&mut self, goal: u64) -> Result<bool> {
        let Some(World { simulation, .. }) = self.world.as_mut().filter(|_| self.trouble.is_none())
        else {
            return Ok(false);
        };
        let mut has_news = false;
        let advance = async {
            while let Some(report) = simulation.poll().await? {
                self.step_ms = report.steps.last().map_or(self.step_ms, |step| step.ms);
                has_news |= !report.steps.is_empty();
            }
            while simulation.submit(goal, None).await? {}
            simulation.fault().map_or(Ok(()), |fault| Err(crate::Error::from(fault)))
        };
        // One variation's fault is its own.
        self.trouble = advance.await.err().map(|error| error.to_string());
        simulation.gpu().check().map(|()| has_news || self.trouble.is_some())
    }

    /// Draws it, unless the last picture still holds.
    pub fn draw(&mut self, passes: &mut Passes<'_>, drawing: &Drawing) -> Result<()> {
        let Some(World { simulation, renderer, bindings, drawn }) = &mut self.world else {
            return Ok(());
        };
        if std::mem::replace(bindings, simulation.rebinding_count()) != *bindings {
            (*renderer, *drawn) = (simulation.renderer(drawing.format), None);
        }
        let wanted = (simulation.steps_begun(), drawing.clone());
        if drawn.as_ref() != Some(&wanted) {
            renderer.draw(passes, &drawing.camera, &drawing.look, drawing.size, wanted.0)?;
            *drawn = Some(wanted);
        }
        Ok(())
    }

    pub fn show(
        &self,
        passes: &mut Passes<'_>,
        target: &wgpu::Texture,
        (corner, size): (UVec2, UVec2),
    ) -> Result<()> {
        let show =
            |world: &World| world.renderer.show(passes, target, corner, size, Showing::Inset);
        self.world.as_ref().map_or(Ok(()), show)
    }

    pub fn renderer(&self) -> Option<&Renderer> {
        self.world.as_ref().map(|world| &world.renderer)
    }

    /// Its last picture, as the window shows it.
    #[cfg(test)]
    pub fn picture(&self) -> crate::render::Image {
        use crate::platform::Wait;
        let World { renderer, drawn, .. } = self.world.as_ref().unwrap();
        renderer.readback(drawn.as_ref().unwrap().1.size).unwrap().take(renderer).wait().unwrap()
    }
}
