//! Takes on a scenario's view, and gives the window's own to what is saved.

use super::state::Shell;
use crate::render::Viewpoint;
use crate::scenario::Scenario;

impl Shell {
    /// What the window shows now.
    pub(super) fn viewpoint(&self) -> Viewpoint {
        let (session, presentation) = (&self.session, &self.presentation);
        if session.is_unframed {
            return presentation.first_view.clone();
        }
        let followed = session.probe.selection.as_ref().filter(|_| session.follows);
        let follow = followed.map(|selection| selection.id).or(presentation.awaited);
        Viewpoint::of(&session.camera, self.panels.picture.1.as_vec2(), &presentation.look, follow)
    }

    pub(super) fn with_view(&self, scenario: Scenario) -> Scenario {
        Scenario { view: self.viewpoint(), ..scenario }
    }

    /// Takes on the view that the run began with.
    pub(super) fn adopt_own_view(&mut self) {
        self.adopt_view(self.session.timeline.origin.scenario.view.clone());
    }

    /// What neither it nor the view before it states stays as the user has it.
    pub(super) fn adopt_view(&mut self, view: Viewpoint) {
        let Self { session, presentation, .. } = self;
        let old = std::mem::replace(&mut presentation.first_view, view.clone());
        let (look, own) = (&mut presentation.look, session.simulation.view());
        look.trails = view.trails.or(old.trails.map(|_| own.wants_trails)).unwrap_or(look.trails);
        look.glow = view.glow.or(old.glow.map(|_| own.wants_glow)).unwrap_or(look.glow);
        if view != old {
            look.colouring.field = None;
        }
        look.colouring.field = view.colour.clone().or(look.colouring.field.take());
        session.is_unframed |= view.is_placed() || old.is_placed();
        (presentation.awaited, presentation.searched) = (view.follow, None);
    }

    /// Places the camera, now that the shape of the picture is known.
    pub(super) fn frame_first_view(&mut self) {
        let (session, view) = (&mut self.session, &self.presentation.first_view);
        let viewport = self.panels.picture.1.as_vec2();
        (session.camera, session.follows) =
            (view.camera(session.simulation.view().framing, viewport), false);
    }

    /// Looks for the creature that the view follows, in every new picture until it is born.
    pub(super) fn await_creature(&mut self) {
        let Self { session, presentation, .. } = self;
        let Some(id) = presentation.awaited else { return };
        if session.probe.selection.as_ref().is_some_and(|selection| selection.id == id) {
            (session.follows, presentation.awaited) = (true, None);
            session.approaches = presentation.first_view.height.is_none();
        } else if !session.probe.is_looking() && session.probe.selection.is_none() {
            session.probe.missed.take_if(|missed| *missed == id);
            let now = Some(session.progress());
            if std::mem::replace(&mut presentation.searched, now) != now {
                session.probe.look_for(id);
            }
        }
    }
}
