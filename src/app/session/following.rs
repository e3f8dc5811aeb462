//! Keeping the camera on an agent, and then on its successor.

use super::Session;

use glam::{Vec2, Vec3};

use crate::engine::ancestry::{Family, LabelSet, Wanted};
use crate::error::Result;

impl Session {
    /// Whether the agent that the camera follows has died, and nobody has taken its place.
    pub fn needs_successor(&self) -> bool {
        let is_dead = self.probe.selection.as_ref().is_some_and(|selection| selection.is_dead);
        self.follows && is_dead && !self.probe.is_looking()
    }

    /// The labels of a family and of all that have come from it, at the last census.
    pub fn labels_within(&self, family: u64) -> LabelSet {
        let history = self.simulation.history();
        let is_within = |living: &&Family| {
            living.id == family || history.line_of(living.id).any(|above| above.id == family)
        };
        self.census.families.iter().filter(is_within).map(|living| living.label).collect()
    }

    /// Whoever has the most children in a family, or in those that came from it.
    pub fn member_of(&self, family: u64) -> Wanted {
        Wanted::Member(self.labels_within(family))
    }

    /// Passes to a child, or else to a member of the followed family if there is one, or else to the
    /// killer or the nearest kin. Returns which, and its id.
    pub async fn find_successor(&mut self) -> Result<Option<(&'static str, u64)>> {
        let Some(dead) = self.probe.selection.as_ref() else { return Ok(None) };
        let ancestors = dead.pedigree.iter().flat_map(|p| &p.ancestors).map(|ancestor| ancestor.id);
        let kin = Wanted::Kin([dead.id].into_iter().chain(ancestors).collect());
        let mut candidates = vec![("the child", Some(Wanted::Child(dead.id)))];
        match self.followed_family {
            Some(family) => candidates.push(("a relative", Some(self.member_of(family)))),
            None => candidates.extend([
                ("the killer", dead.killer.map(Wanted::Id)),
                ("the nearest kin", Some(kin)),
            ]),
        }
        for (relation, wanted) in candidates {
            if let Some(wanted) = wanted
                && let Some(id) = self.simulation.find(&wanted).await?
            {
                self.probe.look_for(id);
                return Ok(Some((relation, id)));
            }
        }
        self.follows = false;
        Ok(None)
    }

    /// Moves the camera so that the agent that it follows nears `pixel`. Returns whether it has
    /// further to go.
    pub fn follow(&mut self, seconds: f32, pixel: Vec2, viewport: Vec2) -> bool {
        let selection = self.probe.selection.as_ref();
        self.follows &= selection.is_some() || self.probe.is_looking();
        let is_found = self.follows && !self.probe.is_looking();
        let Some(selection) = selection.filter(|_| is_found) else { return false };
        if std::mem::take(&mut self.approaches) {
            self.camera.approach(selection.creature.sighting.surroundings(), viewport);
        }
        // From a focus of zero, so that rounding cannot keep the camera from coming to rest.
        let mut centred = self.camera;
        centred.focus = Vec3::ZERO;
        let offset = centred.point_under(pixel, viewport);
        let goal = Vec3::from(selection.creature.sighting.position) - offset;
        self.camera.pursue(goal, seconds, viewport)
    }
}
