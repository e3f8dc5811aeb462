//! What is particular to the struct `Cell`: its members' types, its edges, and its buffers.

use glam::{DVec3, Vec3};
use serde_json::Value;

use super::field::DeclaredField;
use super::formula;
use super::parameters::value_of;
use super::{Plan, Sizes};
use crate::engine::Space;
use crate::engine::cell_census::MAX_CHOICES;
use crate::engine::lattice::Edge;
use crate::engine::lattice_spans::Spans;
use crate::worlds::file::language::Site;
use crate::worlds::file::limits::check_limit;
use crate::worlds::file::problem::{Checked, Problem};
use crate::worlds::file::read::{Annotation, Argument, Number, Shape};
use crate::worlds::{Room, Scale};

const EDGES: [(&str, Edge); 3] =
    [("wrap", Edge::Wrap), ("mirror", Edge::Mirror), ("fixed", Edge::Fixed)];

impl DeclaredField {
    /// The one field of the agents that a world of cells alone never has.
    pub(super) fn bare_position(shape: Shape) -> Self {
        let (span, doc, range, choices, packing, columns) = Default::default();
        let (name, leaves) = ("position".to_owned(), shape.leaves("position"));
        Self { name, span, doc, shape, leaves, range, choices, packing, columns }
    }

    /// For a member of `Cell`, which is a single one.
    pub fn number(&self) -> Number {
        self.leaves[0].number
    }

    /// The first annotation by which a lattice changes by itself.
    pub(super) fn dynamics(&self) -> Option<&Annotation> {
        ["diffuse", "decay", "regrow"].iter().find_map(|name| self.doc.get(name))
    }

    pub(super) fn check_as_stock(&self) -> Checked {
        if !matches!(self.shape, Shape::Number(_)) {
            return Err(Problem::at(&self.span, "a member of `Cell` is an f32, u32, i32 or bool"));
        }
        if let Some(given) = self.dynamics().filter(|_| self.number() != Number::Float) {
            return Err(Problem::at(&given.span, format!("`@{}` is for an f32", given.name)));
        }
        check_limit(self.choices.len(), MAX_CHOICES, &self.span, "choices in a cell")
    }

    /// The bits of what it holds beyond a fixed edge.
    pub(super) fn outside(&self, number: impl Fn(&Argument) -> Checked<f64>) -> Checked<u32> {
        let [given] = self.doc.arguments("outside") else { return Ok(0) };
        if !self.choices.is_empty() {
            let place = self.choices.iter().position(|name| name.eq_ignore_ascii_case(&given.text));
            let refusal =
                || Problem::at(&given.span, format!("this is one of: {}", self.choices.join(", ")));
            return place.map(|place| place as u32).ok_or_else(refusal);
        }
        let [least, most]: [f64; 2] = match self.number() {
            Number::Float => [f32::MIN.into(), f32::MAX.into()],
            Number::Unsigned => [0.0, u32::MAX.into()],
            Number::Signed => [i32::MIN.into(), i32::MAX.into()],
            Number::Bool => [0.0, 1.0],
        };
        let (value, [low, high]) = (number(given)?, self.range.unwrap_or([least, most]));
        let is_float = self.number() == Number::Float;
        // As the shaders have the ends.
        let is_within = (low as f32..=high as f32).contains(&(value as f32));
        match is_float {
            true if is_within => Ok((value as f32).to_bits()),
            false if (low.max(least)..=high.min(most)).contains(&value) && value.fract() == 0.0 => {
                Ok(value as i64 as u32)
            }
            _ => Err(Problem::at(&given.span, format!("`{}` cannot hold {value}", self.name))),
        }
    }
}

impl Plan {
    pub fn sizes(&self, values: &Value, scale: Scale, room: Room) -> Checked<Sizes> {
        if self.parsed.has_agents {
            return self.sizes_for_agents(values, scale, room);
        }
        // The cells are the population. They keep their size, and there are more or fewer of them.
        let base = self.sizes_for_agents(values, Scale::default(), room)?;
        let (cells, dimensions) = (base.lattice.as_dvec3(), self.parsed.dimensions as f64);
        let factor = scale.population.map_or(1.0, |it| it.max(1) as f64 / cells.element_product());
        let mut lattice = (cells * factor.powf(dimensions.recip())).round().max(DVec3::ONE);
        if self.parsed.dimensions == 2 {
            lattice.z = 1.0;
        }
        let size = (base.space.size.as_dvec3() * lattice / cells).as_vec3();
        let origin = if self.doc().has("centred") { -size / 2.0 + 0.0 } else { Vec3::ZERO };
        Ok(Sizes {
            space: Space { origin, size, ..base.space },
            factor,
            capacity: 0,
            grows: false,
            // The camera comes as close as half of this.
            spacing: 8.0 * size.x / lattice.x as f32,
            grid_cell: Vec3::splat(size.max_element()),
            lattice: lattice.as_uvec3(),
            ..base
        })
    }

    /// Whether the picture shows single cells, and not only amounts that blend into each other.
    pub fn is_crisp(&self) -> bool {
        !self.parsed.has_agents || self.state.stocks.iter().any(|it| it.number() != Number::Float)
    }

    /// Whether `ground` gets a blend of the nearest cells' floats.
    pub fn is_smooth(&self) -> bool {
        self.parsed.has_agents || self.doc().has("smooth")
    }

    /// Along each axis, if the file gives its cells edges of their own.
    pub fn cell_edges(&self, values: &Value) -> Checked<Option<[Edge; 3]>> {
        let Some(given) = self.doc().get("cell_edges") else {
            let outside = self.state.stocks.iter().find_map(|stock| stock.doc.get("outside"));
            let refusal = |span| Problem::at(span, "this needs //! @cell_edges(fixed)");
            return outside.map_or(Ok(None), |outside| Err(refusal(&outside.span)));
        };
        if ![1, self.parsed.dimensions].contains(&given.arguments.len()) {
            let message = "`@cell_edges` takes one kind of edge, or one for each axis";
            return Err(Problem::at(&given.span, message));
        }
        let named = |word: &str| EDGES.iter().find(|(name, _)| *name == word).map(|it| it.1);
        let mut edges = [Edge::Mirror; 3];
        for (edge, argument) in edges.iter_mut().zip(given.arguments.iter().cycle()) {
            let word = formula::lone_word(argument).unwrap_or_default();
            let is_valid = self.parameters.choices(&word).iter().all(|it| named(it).is_some());
            let chosen = value_of(values, &word).as_str().filter(|_| is_valid);
            *edge = named(chosen.unwrap_or(&word)).ok_or_else(|| {
                let message =
                    "an edge is wrap, mirror or fixed, or a parameter with `@choices` among those";
                Problem::at(&argument.span, message).suggesting(&word, EDGES.map(|it| it.0))
            })?;
        }
        Ok(Some(edges))
    }

    /// Whether a thread can take many cells without coming near any driver's limit on loops.
    pub fn is_cell_rule_short(&self) -> bool {
        self.shaders.get(&Site::UpdateCells).is_some_and(|shader| !shader.has_loops)
    }

    /// The buffers that its lattice would best span.
    pub fn wanted_spans(&self, values: &Value, scale: Scale, room: Room) -> Checked<Spans> {
        if self.state.stocks.is_empty() {
            return Ok(Spans::default());
        }
        let sizes = self.sizes(values, scale, room)?;
        let cells = sizes.lattice.as_dvec3().element_product() as u64;
        Ok(Spans::needed(cells, &self.stocks(values, sizes.factor)?))
    }
}
