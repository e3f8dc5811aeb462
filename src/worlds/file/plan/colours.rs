//! The colours that `@colour` gives species and measures, so that graphs match the picture.

use super::state::State;
use crate::render::COLOUR_NAMES;
use crate::worlds::file::language::MEASURES;
use crate::worlds::file::problem::{Checked, Problem};
use crate::worlds::file::read::{Doc, SyntaxTree};

/// Each is an index into [`COLOUR_NAMES`].
#[derive(Debug)]
pub struct Colours {
    /// What `palette` gives: those of the species, and then the ones that are left.
    pub palette: Vec<usize>,
    /// By the name of the measure's column.
    pub measures: Vec<(String, usize)>,
}

/// Those that `doc` names, which must be `count` if there are any.
fn named(doc: &Doc, count: usize) -> Checked<Vec<usize>> {
    let Some(given) = doc.get("colour") else { return Ok(Vec::new()) };
    if given.arguments.len() != count {
        let message = "`@colour` names one colour for a measure, or one for each of the `species`";
        return Err(Problem::at(&given.span, message));
    }
    let colours = given.arguments.iter().map(|argument| {
        COLOUR_NAMES.iter().position(|name| *name == argument.text).ok_or_else(|| {
            Problem::at(&argument.span, format!("there is no colour `{}`", argument.text))
                .hint(format!("choose from: {}", COLOUR_NAMES.join(", ")))
        })
    });
    colours.collect()
}

pub fn read(file: &SyntaxTree, state: &State) -> Checked<Colours> {
    let (mut palette, mut measures) = (Vec::new(), Vec::new());
    for field in &state.fields {
        let species = if field.name == "species" { field.choices.len() } else { 0 };
        palette.extend(named(&field.doc, species)?);
    }
    let unused: Vec<_> = (0..COLOUR_NAMES.len()).filter(|it| !palette.contains(it)).collect();
    palette.extend(unused);
    palette.truncate(COLOUR_NAMES.len());
    for item in &file.items {
        let colour = named(&item.doc, item.doc.one_of(&MEASURES)?.is_some().into())?;
        measures.extend(colour.first().map(|colour| (item.name.to_lowercase(), *colour)));
    }
    Ok(Colours { palette, measures })
}
