//! Pictures of a run from a [`Viewpoint`], one after another, so that trails grow and the camera
//! keeps up with an agent.

use glam::{UVec2, Vec2};

use super::Simulation;
use crate::engine::clock::STEPS_PER_SECOND;
use crate::error::Result;
use crate::render::{Camera, Capture, Colouring, Image, Viewpoint};
use crate::worlds::probe::{CHILDREN, Query, SEARCH, SIGHTINGS, Sighting};

pub struct Viewfinder {
    viewpoint: Viewpoint,
    capture: Capture,
    camera: Camera,
    viewport: Vec2,
    /// Whether the camera and the colours ease from one picture to the next, as a video needs.
    is_smooth: bool,
    has_drawn: bool,
    /// The simulation's bindings that the capture was made for.
    bindings: u64,
}

impl Viewfinder {
    pub fn for_stills(simulation: &Simulation, viewpoint: &Viewpoint, size: UVec2) -> Result<Self> {
        let mut capture = simulation.capture(size)?;
        capture.look.trails = viewpoint.trails == Some(true);
        capture.look.glow = viewpoint.glow.unwrap_or(capture.look.glow);
        let framing = simulation.view().framing;
        Ok(Self {
            viewpoint: viewpoint.clone(),
            capture,
            camera: match viewpoint.is_placed() {
                true => viewpoint.camera(framing, size.as_vec2()),
                false => Camera::showing(framing, None, size),
            },
            viewport: size.as_vec2(),
            is_smooth: false,
            has_drawn: false,
            bindings: simulation.rebinding_count(),
        })
    }

    pub fn for_video(simulation: &Simulation, viewpoint: &Viewpoint, size: UVec2) -> Result<Self> {
        Ok(Self { is_smooth: true, ..Self::for_stills(simulation, viewpoint, size)? })
    }

    /// In place of the viewpoint's own place, as [`Camera::showing`] has it.
    pub fn close_up(mut self, simulation: &Simulation, height: Option<f32>) -> Self {
        if height.is_some() {
            let (framing, angles) = (simulation.view().framing, self.camera.angles());
            self.camera = Camera::showing(framing, height, self.viewport.as_uvec2());
            self.camera.turn_to(angles);
            self.viewpoint.follow = None;
        }
        self
    }

    /// Draws an idle world only for the trails that it leaves in later pictures.
    pub async fn expose(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.aim(simulation).await?;
        self.capture.draw(&self.camera, None).await.map(drop)
    }

    /// A picture of an idle world.
    pub async fn take(&mut self, simulation: &mut Simulation) -> Result<Image> {
        self.aim(simulation).await?;
        self.capture.take(&self.camera).await
    }

    async fn aim(&mut self, simulation: &mut Simulation) -> Result<()> {
        // New rules may bring the field, or take it away.
        let named = |name| Colouring::field_named(simulation.agent_layout(), name).ok()?;
        let field = self.viewpoint.colour.as_deref().and_then(named);
        let now = simulation.colouring_by(field.as_deref()).await?;
        let bindings = simulation.rebinding_count();
        if std::mem::replace(&mut self.bindings, bindings) != bindings {
            simulation.rebind_capture(&mut self.capture);
        }
        let eases = std::mem::replace(&mut self.has_drawn, true) && self.is_smooth;
        let colouring = &mut self.capture.look.colouring;
        if eases && colouring.field == now.field {
            colouring.family_colours = now.family_colours;
            colouring.ease_towards(now.range);
        } else {
            *colouring = now;
        }

        let step = simulation.steps_begun();
        let steps = step.saturating_sub(std::mem::replace(&mut self.capture.step, step));
        let Some(id) = self.viewpoint.follow else { return Ok(()) };
        let Some(sighting) = simulation.sighting_of(id).await? else { return Ok(()) };
        if self.viewpoint.height.is_none() {
            self.camera
                .approach(*self.viewpoint.height.insert(sighting.surroundings()), self.viewport);
        }
        let seconds = if eases { steps as f32 / STEPS_PER_SECOND as f32 } else { f32::INFINITY };
        self.camera.pursue(sighting.position.into(), seconds, self.viewport);
        Ok(())
    }
}

impl Simulation {
    /// Where an agent of an idle world shows, if it is alive.
    pub(crate) async fn sighting_of(&mut self, id: u64) -> Result<Option<Sighting>> {
        if self.agent_layout().is_absent {
            return Ok(None);
        }
        let selected = UVec2::new(id as u32, (id >> 32) as u32);
        self.memory.update(&Query { pointer: Vec2::ZERO, selected, slack: -1.0 }.uniform())?;
        self.memory.write(&SEARCH, &[[0; 4]])?;
        self.memory.write(&CHILDREN, &[bytemuck::Zeroable::zeroed()])?;
        self.memory.run(&self.blueprint.interaction.pick(&Colouring::default()))?;
        let [_, sighting] = self.memory.read_one(&SIGHTINGS).await?;
        Ok((sighting.is_found == 1).then_some(sighting))
    }
}
