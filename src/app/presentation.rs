//! How the world looks and sounds. None of it changes the run.

use super::session::{Progress, Session};
use super::sound::Speaker;
use crate::render::{Colouring, FAMILY, Lit, Look, Viewpoint};

#[derive(Default)]
pub struct Presentation {
    pub look: Look,
    /// It is lit with all the families that have come from it.
    pub lit_family: Option<u64>,
    pub speaker: Option<Speaker>,
    /// That of the scenario.
    pub first_view: Viewpoint,
    /// The creature that it follows, until that is found or the user takes the camera.
    pub awaited: Option<u64>,
    /// How far the run had got when that was last looked for.
    pub searched: Option<Progress>,
    /// The field that the colours' range was last fitted to.
    fitted_field: Option<String>,
}

/// What agents can be coloured by.
pub fn colour_fields(session: &Session) -> Vec<String> {
    let mut fields = Colouring::fields(session.agents());
    if session.simulation.has_tree() && !fields.contains(&FAMILY) {
        fields.insert(0, FAMILY);
    }
    fields.into_iter().map(str::to_owned).collect()
}

impl Presentation {
    /// With none, nobody is lit.
    pub fn light_family(&mut self, family: Option<u64>) {
        (self.lit_family, self.look.colouring.lit) = (family, None);
    }

    pub fn light_founder(&mut self, id: u64) {
        (self.lit_family, self.look.colouring.lit) = (None, Some(Lit::Founder(id)));
    }

    /// After the last field come the world's own colours.
    pub fn colour_by_next_field(&mut self, session: &Session) {
        let (fields, field) = (colour_fields(session), &mut self.look.colouring.field);
        let now = fields.iter().position(|name| Some(name) == field.as_ref());
        *field = fields.get(now.map_or(0, |index| index + 1)).cloned();
    }

    /// Stretches the ramp over the values that are alive, and takes in the families as they are now.
    pub fn fit_colours(&mut self, session: &Session, is_paused: bool) {
        let (fields, colouring) = (colour_fields(session), &mut self.look.colouring);
        colouring.field.take_if(|field| !fields.contains(field));
        if let Some((field, found)) = &session.probe.range
            && Some(field) == colouring.field.as_ref()
        {
            let is_new = self.fitted_field.replace(field.clone()).as_ref() != Some(field);
            if is_new || is_paused || session.is_slow() {
                colouring.range = *found;
            } else {
                colouring.ease_towards(*found);
            }
        }
        self.lit_family.take_if(|_| !session.simulation.has_tree());
        colouring.lit.take_if(|lit| matches!(lit, Lit::Families(_)));
        if let Some(family) = self.lit_family {
            colouring.lit = Some(Lit::Families(session.labels_within(family)));
        }
        if colouring.needs_tree(session.agents()) {
            colouring.adopt(&session.census.families);
        }
    }
}
