//! The members of `Cell` that are marked `@distance`.

use super::field::DeclaredField;
use super::state::State;
use super::step::Step;
use super::usage::Usages;
use crate::engine::paths::Distance;
use crate::worlds::file::problem::{Checked, Problem};
use crate::worlds::file::read::{Argument, Number, Parsed};

pub fn read(
    parsed: &Parsed,
    state: &State,
    step: &Step,
    usages: &Usages,
) -> Checked<Vec<Distance>> {
    let (stocks, written) = (&state.stocks, usages.of_argument("update_cell", 0).written);
    let place_of = |Argument { text, span }: &Argument| {
        let is_it = |it: &DeclaredField| it.name == *text && !it.doc.has("distance");
        stocks.iter().position(is_it).ok_or_else(|| {
            Problem::at(span, "this must be another member of `Cell`, which is no distance itself")
                .suggesting(text, stocks.iter().map(|it| &*it.name).filter(|it| it != text))
        })
    };
    let changer = |index: usize| match stocks[index].dynamics() {
        Some(given) => Some(format!("its `@{}`", given.name)),
        None if step.deposited.contains(&index) => Some("a deposit".to_owned()),
        None if step.taken.contains(&index) => Some("a take".to_owned()),
        None => (written >> index & 1 == 1).then(|| "`update_cell`".to_owned()),
    };
    let mut distances = Vec::new();
    for (own, stock) in stocks.iter().enumerate() {
        let Some(given) = stock.doc.get("distance") else { continue };
        if parsed.dimensions != 2 {
            return Err(Problem::at(&given.span, "`@distance` is for a 2D space"));
        }
        if stock.number() != Number::Float || stock.range.is_some() {
            return Err(Problem::at(&given.span, "`@distance` is for an f32 with no `@range`"));
        }
        let sources = given.arguments.iter().map(place_of).collect::<Checked<Vec<_>>>()?;
        let mut all = sources.iter().chain([&own]);
        if let Some((index, changer)) = all.find_map(|it| Some((*it, changer(*it)?))) {
            let message = format!("{changer} may change `{}` in a step", stocks[index].name);
            return Err(Problem::at(&given.span, message).hint(
                "paths are found between steps, so only `found_cell`, maps and brushes can set \
                 their goals and walls",
            ));
        }
        distances.push(Distance { own, goal: sources[0], wall: sources.get(1).copied() });
    }
    Ok(distances)
}
