//! A member of one of the file's structs, with what its annotations say.

use super::formula;
use crate::engine::{MAX_SPECIES, Packing};
use crate::worlds::file::limits::{MAX_NARROW_ARRAY, MAX_WIDE_NUMBERS, check_limit};
use crate::worlds::file::problem::{Checked, Problem, Span};
use crate::worlds::file::read::{Doc, Leaf, Member, Number, Shape, SyntaxTree};

/// A member of `Agent`, `Cell`, `Globals` or `Link`.
#[derive(Debug)]
pub struct DeclaredField {
    pub name: String,
    pub span: Span,
    pub doc: Doc,
    pub shape: Shape,
    pub leaves: Vec<Leaf>,
    /// What its numbers are kept within.
    pub range: Option<[f64; 2]>,
    pub choices: Vec<String>,
    pub packing: Option<Packing>,
    /// For each leaf, its column. A wide array has none.
    pub columns: Vec<usize>,
}

impl DeclaredField {
    pub(super) fn read(
        file: &SyntaxTree,
        member: &Member,
        shape: Shape,
        is_stock: bool,
    ) -> Checked<Self> {
        let doc = member.doc.clone();
        let (range, choices) =
            (formula::range(file, doc.arguments("range"))?, doc.names("choices")?);
        check_limit(shape.size(), MAX_WIDE_NUMBERS, &member.span, "numbers in a field")?;
        let leaves = shape.leaves(&member.name);
        let is_all = |number| leaves.iter().all(|leaf| leaf.number == number);
        let is_whole = is_all(Number::Unsigned) || is_all(Number::Signed);
        let range = range
            .map(|[low, high]| if is_whole { [low.ceil(), high.floor()] } else { [low, high] });
        if let Some(given) =
            doc.get("range").filter(|_| range.is_some_and(|[low, high]| low > high))
        {
            let problem = Problem::at(&given.span, "no whole number lies in this range");
            return Err(problem.once_read_as(given.span.clone(), ""));
        }
        let is_species = member.name == "species" && !is_stock;
        let packed_range = range.filter(|_| doc.has("packed"));
        let packing = packed_range.and_then(|range| Packing::covering(range.map(|end| end as f32)));
        let refusal = match doc.one_of(&["choices", "range"])?.map(|annotation| annotation.name) {
            _ if member.name == "position" && (range.is_some() || doc.has("gene")) => {
                "`@space` gives the range of the position"
            }
            Some("choices") if !is_all(Number::Unsigned) || shape.size() > MAX_NARROW_ARRAY => {
                "`@choices` is for a u32"
            }
            Some("range") if leaves.iter().any(|leaf| leaf.number == Number::Bool) => {
                "a bool has no range"
            }
            _ if doc.has("gene")
                && (!is_all(Number::Float)
                    || range.is_none()
                    || shape.size() > MAX_NARROW_ARRAY) =>
            {
                "a gene is an f32, or up to 16 of them, with a `@range`"
            }
            _ if doc.has("packed")
                && (!is_all(Number::Float)
                    || range.is_none()
                    || shape.size() <= MAX_NARROW_ARRAY) =>
            {
                "`@packed` is for an array of over 16 floats, with a `@range`"
            }
            _ if doc.has("packed") && packing.is_none() => "this range is too narrow for `@packed`",
            _ if doc.has("mutate")
                && (!is_all(Number::Float) || shape.size() <= MAX_NARROW_ARRAY) =>
            {
                "`@mutate` is for an array of over 16 floats; change other fields in `born`"
            }
            _ if is_species
                && (shape.size() > 1 || !(1..=MAX_SPECIES).contains(&choices.len())) =>
            {
                "`species` is a u32 with up to 8 names, such as /// @choices(sheep, wolf)"
            }
            _ if shape.size() > MAX_NARROW_ARRAY && shape.wide().is_none() => {
                "a field of over 16 numbers is an array of f32, u32, i32 or vec4f, or of rows of those"
            }
            _ => {
                let (name, span) = (member.name.clone(), member.span.clone());
                return Ok(Self {
                    name,
                    span,
                    doc,
                    shape,
                    leaves,
                    range,
                    choices,
                    packing,
                    columns: Vec::new(),
                });
            }
        };
        Err(Problem::at(&member.span, refusal))
    }

    pub fn is_wide(&self) -> bool {
        self.leaves.len() > MAX_NARROW_ARRAY
    }
}
