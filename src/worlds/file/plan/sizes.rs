//! What follows from the world's annotations, once the parameters have values.

use std::ops::RangeInclusive;

use glam::{UVec3, Vec3};
use serde_json::Value;

use super::Plan;
use super::formula::{self, literal};
use super::parameters::value_of;
use crate::engine::Stock;
use crate::engine::links::MAX_LINKS;
use crate::engine::{Space, Spawner};
use crate::worlds::file::limits::{MAX_TURNS, MAX_TURNS_WITH_LINKS};
use crate::worlds::file::problem::{Checked, Problem};
use crate::worlds::file::read::{Argument, Doc, SyntaxTree};
use crate::worlds::{Room, Scale, Warning};

const EDGES: [&str; 3] = ["wrap", "walls", "open"];
/// Their parameters take effect only at step 0.
const FIXED: [&str; 9] =
    ["space", "edges", "founders", "density", "capacity", "cull_above", "cell", "turns", "links"];
/// A grid for fewer agents would save next to nothing.
const LEAST_CROWD: u32 = 250;
const LEAST_LINKS: u32 = 1000;
/// No coordinate is beyond this.
const FARTHEST: f32 = 1e9;

/// A world at one scale.
pub struct Sizes {
    pub space: Space,
    pub is_open: bool,
    /// How many base worlds it is.
    pub factor: f64,
    pub founders: u32,
    /// As many as there are when no table gives them.
    pub own_founders: u32,
    pub capacity: u32,
    /// Whether the capacity grows, as it does unless the file states one.
    pub grows: bool,
    /// The agents that the grid is laid out for. It does not depend on the capacity.
    pub crowd: u32,
    pub cap: Option<u32>,
    /// Per second.
    pub arrivals: f64,
    pub reach: f32,
    /// The usual distance from an agent to the next.
    pub spacing: f32,
    pub grid_cell: Vec3,
    pub lattice: UVec3,
    pub turns: Option<u32>,
    /// The links that are asked for at step 0, and those that there is room for.
    pub link_founders: u32,
    pub link_capacity: u32,
    pub warnings: Vec<Warning>,
}

impl Sizes {
    /// Where a position may lie along an axis.
    pub fn extent(&self, axis: usize) -> RangeInclusive<f32> {
        let low = self.space.origin[axis];
        if self.is_open { -FARTHEST..=FARTHEST } else { low..=low + self.space.size[axis] }
    }
}

fn within(number: f64, argument: &Argument, least: f64, most: f64) -> Checked<f64> {
    let shown = |end: f64| if end < 1e15 { end.to_string() } else { format!("{end:e}") };
    let message = format!("this is {number}, and must be from {least} to {}", shown(most));
    (least..=most).contains(&number).then_some(number).ok_or(Problem::at(&argument.span, message))
}

/// Works out annotations for one set of parameters.
struct Evaluator<'a> {
    file: &'a SyntaxTree,
    names: Vec<(String, String)>,
}

impl<'a> Evaluator<'a> {
    fn new(plan: &'a Plan, values: &Value, factor: f64) -> Self {
        let mut names = plan.parameters.names(values);
        names.push(("scale".to_owned(), literal(factor)));
        Self { file: &plan.parsed.tree, names }
    }

    fn number(&self, argument: &Argument) -> Checked<f64> {
        formula::evaluate(self.file, argument, &self.names)
    }

    fn within(&self, argument: &Argument, least: f64, most: f64) -> Checked<f64> {
        within(self.number(argument)?, argument, least, most)
    }

    /// The first argument of an annotation, which is never negative.
    fn amount(&self, doc: &Doc, name: &str) -> Checked<Option<f64>> {
        doc.arguments(name).first().map(|argument| self.within(argument, 0.0, 1e12)).transpose()
    }

    fn turns(&self, doc: &Doc, most: u32) -> Checked<Option<u32>> {
        let Some(argument) = doc.arguments("turns").first() else { return Ok(None) };
        let turns = self.within(argument, 1.0, most.into())?;
        let refusal = || Problem::at(&argument.span, format!("this is {turns}, and must be whole"));
        (turns.fract() == 0.0).then_some(Some(turns as u32)).ok_or_else(refusal)
    }
}

/// The keys that shape the world, and so need a restart.
pub fn fixed_keys(world: &Doc) -> Vec<String> {
    FIXED.iter().flat_map(|name| world.arguments(name)).flat_map(formula::words).collect()
}

impl Plan {
    /// The key that an annotation consists of, if all its arguments are just that.
    fn key_of(&self, name: &str) -> Option<String> {
        let keys: Option<Vec<_>> =
            self.doc().arguments(name).iter().map(formula::lone_word).collect();
        let keys = keys.filter(|keys| keys.windows(2).all(|pair| pair[0] == pair[1]))?;
        keys.first().cloned()
    }

    fn edges<'a>(&self, values: &'a Value) -> Checked<&'a str> {
        let Some(edges) = self.doc().get("edges") else {
            return Ok(EDGES.into_iter().find(|name| self.doc().has(name)).unwrap_or("walls"));
        };
        let key = &self.key_of("edges").unwrap_or_default();
        let is_valid = self.parameters.choices(key).iter().all(|choice| EDGES.contains(&&**choice));
        let refusal = || {
            Problem::at(
                &edges.span,
                "`@edges` names a parameter with `@choices` among wrap, walls and open",
            )
        };
        value_of(values, key).as_str().filter(|_| is_valid).ok_or_else(refusal)
    }

    /// The first `@require` that does not hold, in words.
    pub fn unmet(&self, values: &Value) -> Checked<Option<String>> {
        let evaluator = Evaluator::new(self, values, 1.0);
        for condition in
            self.doc().annotations.iter().filter(|a| a.name == "require").flat_map(|a| &a.arguments)
        {
            if evaluator.number(condition)? == 0.0 {
                let keys =
                    formula::words(condition).into_iter().filter(|key| self.parameters.has(key));
                let found: Vec<_> =
                    keys.map(|key| format!("{key} = {}", value_of(values, &key))).collect();
                return Ok(Some(format!(
                    "this world needs {}, but has {}",
                    condition.text,
                    found.join(" and ")
                )));
            }
        }
        Ok(None)
    }

    pub(super) fn sizes_for_agents(
        &self,
        values: &Value,
        scale: Scale,
        room: Room,
    ) -> Checked<Sizes> {
        let (dimensions, multiplies) =
            (self.parsed.dimensions, self.step.breeds || self.doc().has("arrivals"));
        let (doc, base) = (self.doc(), Evaluator::new(self, values, 1.0));
        let sides = doc.arguments("space").iter().map(|side| base.within(side, 1e-3, 1e8));
        let sides = sides.collect::<Checked<Vec<_>>>()?;
        let (density, base_cap) = (
            base.amount(doc, "density")?,
            base.amount(doc, "cull_above")?.map(|n| n.round() as u32),
        );
        let filling = density.map(|density| density * sides.iter().product::<f64>());
        let base_founders = base.amount(doc, "founders")?.or(filling).unwrap_or(0.0).round() as u32;
        let base_population = base_cap.unwrap_or(base_founders);
        let factor = match (filling, scale.population) {
            (Some(filling), Some(wanted)) => wanted.max(1) as f64 / filling.max(1e-9),
            _ => scale.factor(base_population),
        };
        let stretch = if dimensions == 2 { factor.sqrt() } else { factor.cbrt() };
        let size = Vec3::from_array(std::array::from_fn(|axis| {
            sides.get(axis).map_or(0.0, |side| (side * stretch) as f32)
        }));
        let edges = self.edges(values)?;
        let origin = if doc.has("centred") { -size / 2.0 + 0.0 } else { Vec3::ZERO };

        let scaled = Evaluator::new(self, values, factor);
        let rate = |evaluator: &Evaluator<'_>| -> Checked<f64> {
            Ok(((evaluator.amount(doc, "arrivals")?.unwrap_or(0.0) * factor) as f32).into())
        };
        let founders = scale.founders(base_founders);
        let cap = base_cap.map(|cap| scale.population_or(cap));
        let asked =
            base.amount(doc, "capacity")?.map(|capacity| (capacity * factor).round() as u32);
        // There is a little room for what a user drops in by hand.
        let first_room = match (multiplies, dimensions) {
            (true, _) => (4.0 * f64::from(base_founders.max(250)) * factor) as u32,
            (false, 2) => founders.saturating_add(founders / 10 + 100),
            (false, _) => founders,
        };
        let mut capacity = cap.or(asked).unwrap_or(first_room).max(founders);
        if cap.is_some() && doc.has("arrivals") {
            // Arrivals join before the cull, at any rate that a slider can ask for.
            let at_end =
                |end| rate(&Evaluator::new(self, &self.parameters.at_end(values, end), factor));
            let fastest = ["minimum", "maximum"]
                .map(|end| at_end(end).unwrap_or(0.0))
                .into_iter()
                .fold(0.0, f64::max);
            capacity =
                capacity.saturating_add(Spawner::max_per_step(fastest).min(capacity.max(1024)));
        }
        let cell =
            doc.arguments("cell").first().map(|cell| base.within(cell, 1e-3, 1e8)).transpose()?;

        let is_below_base = scale.population.is_some_and(|wanted| wanted < base_population.into());
        let overridden = |name, holds| Warning::overridden(&self.key_of(name)?, scale, holds);
        let is_replaced =
            scale.population.map_or(scale.start_rows.is_some(), |_| is_below_base || cap.is_some());
        let outgrown = |name, limit: Option<u32>| {
            Warning::outgrown(self.key_of(name).as_deref().unwrap_or(name), limit?, founders)
        };
        let warnings = [
            overridden("founders", is_replaced),
            overridden("cull_above", is_below_base),
            overridden("space", density.is_some() && scale.population.is_some()),
            outgrown("cull_above", cap),
            outgrown("capacity", asked),
            Warning::too_wide(size.max_element(), 1 << 20),
        ];
        let volume = sides.iter().product::<f64>() * factor;
        let spacing =
            |agents: u32| (volume / f64::from(agents)).powf(1.0 / dimensions as f64) as f32;
        let crowd = cap.unwrap_or(founders).max(LEAST_CROWD).max(room.crowd);
        let expected = if multiplies { capacity / 4 } else { 1 };
        let usual = cap.unwrap_or(founders).max(expected).max(room.crowd).max(1);
        let grows = asked.is_none() && !room.is_fixed;
        let reach = scaled.amount(doc, "reach")?.unwrap_or(0.0) as f32;
        // However many founders there are, each has as many links.
        let per_founder = base.amount(doc, "links")?.map(|it| it / f64::from(base_founders.max(1)));
        let links = (per_founder.unwrap_or(0.0) * f64::from(founders)).round();
        let limited =
            doc.arguments("links").first().map(|it| within(links, it, 0.0, MAX_LINKS.into()));
        let link_founders = limited.transpose()?.unwrap_or(0.0) as u32;
        let links_to_come = match self.step.relating.and_then(|it| it.links) {
            Some(links) if links.ask_to_make => (link_founders / 8).max(LEAST_LINKS),
            _ => 0,
        };
        let sizes = Sizes {
            link_founders,
            link_capacity: (link_founders + links_to_come).max(room.links).clamp(1, MAX_LINKS),
            space: Space { origin, size, wrapped: edges == "wrap" },
            is_open: edges == "open",
            factor,
            founders,
            own_founders: scale.population_or(base_founders),
            capacity: if grows { capacity.max(room.slots) } else { capacity },
            grows,
            crowd,
            cap: cap.map(|cap| cap.max(founders)),
            arrivals: rate(&scaled)?,
            reach,
            spacing: spacing(usual),
            grid_cell: self.grid_cell(size, reach, spacing(crowd)),
            lattice: cell
                .map_or(UVec3::ONE, |cell| (size / cell as f32).round().as_uvec3().max(UVec3::ONE)),
            turns: base
                .turns(doc, if doc.has("links") { MAX_TURNS_WITH_LINKS } else { MAX_TURNS })?,
            warnings: warnings.into_iter().flatten().collect(),
        };
        sizes.within_cells(doc)
    }

    /// A row of cells is one run however many they are, so cells are as narrow along x as still
    /// leaves about one agent to each.
    fn grid_cell(&self, space: Vec3, reach: f32, spacing: f32) -> Vec3 {
        if self.step.sorts && !self.step.meets {
            return Vec3::splat(spacing);
        }
        let crowd = (reach / spacing).powi(self.parsed.dimensions as i32);
        let narrowing = if 2.0 * reach <= space.x { (0.6 / crowd).clamp(0.15, 4.0) } else { 1.0 };
        let side = if self.step.meets { reach.max(0.25 * spacing) } else { space.max_element() };
        side * Vec3::new(narrowing, 1.0, 1.0)
    }

    /// For each wide array, that of its `@mutate`.
    pub fn deviations(&self, values: &Value, factor: f64) -> Checked<Vec<Option<f32>>> {
        let evaluator = Evaluator::new(self, values, factor);
        let of = |doc| Ok(evaluator.amount(doc, "mutate")?.map(|deviation| deviation as f32));
        self.state.wide().map(|(field, _)| of(&field.doc)).collect()
    }

    /// `factor` is how many base worlds this is.
    pub fn stocks(&self, values: &Value, factor: f64) -> Checked<Vec<Stock>> {
        let (evaluator, mut stocks) = (Evaluator::new(self, values, factor), Vec::new());
        for (index, field) in self.state.stocks.iter().enumerate() {
            let rate = |name, most: f64| -> Checked<f32> {
                let Some(argument) = field.doc.arguments(name).first() else { return Ok(0.0) };
                let clamped = format!("clamp({}, 0, {most:e})", argument.text);
                let rate = within(evaluator.number(argument)?, argument, 0.0, most);
                Ok(rate.map_err(|why| why.once_read_as(argument.span.clone(), clamped))? as f32)
            };
            let full = field.doc.arguments("regrow").get(1);
            stocks.push(Stock {
                diffusion: rate("diffuse", 1.0)?,
                decay: rate("decay", 1.0)?,
                regrowth: rate("regrow", 1e30)?,
                full: full.map_or(Ok(0.0), |full| evaluator.number(full))? as f32,
                has_dynamics: field.dynamics().is_some(),
                takes_deposits: self.step.deposited.contains(&index),
                takes_demands: self.step.taken.contains(&index),
                outside: field.outside(|argument| evaluator.number(argument))?,
                is_booked_in_turns: self.step.has_turns,
            });
        }
        Ok(stocks)
    }
}
