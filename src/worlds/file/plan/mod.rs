//! The second pass: every decision about a world, from its tree and its types.

mod arrays;
mod cells;
mod colours;
mod field;
mod formula;
mod globals;
mod hooks;
mod layout;
mod measures;
mod network;
mod occupancy;
mod parameters;
mod paths;
mod relations;
mod shaders;
mod sizes;
mod state;
mod step;
pub mod unrolling;
mod usage;
mod workarounds;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use arrays::{Arrays, ItemUse, LinkedArray};
pub use field::DeclaredField;
pub use layout::{Allowance, Layout, WideArray, WidePart};
pub use measures::MeasureColumn;
pub use network::NetworkFunction;
pub use parameters::Parameters;
pub use shaders::{ColumnAccess, DefaultLook, ShaderPlan};
pub use sizes::Sizes;
pub use state::State;
pub use step::Step;
pub use workarounds::Workarounds;

use super::language::Site;
use super::problem::Checked;
use super::read::{Doc, Leaf, Parsed};
use crate::engine::paths::Distance;
use shaders::Planner;
use usage::Usages;

#[derive(Debug)]
pub struct Plan {
    pub parsed: Arc<Parsed>,
    pub parameters: Parameters,
    pub state: State,
    pub measures: Vec<MeasureColumn>,
    pub network: Option<NetworkFunction>,
    pub default_look: DefaultLook,
    pub colours: colours::Colours,
    pub arrays: Arrays,
    pub workarounds: Workarounds,
    pub step: Step,
    pub distances: Vec<Distance>,
    /// Only those that the world runs.
    pub shaders: BTreeMap<Site, ShaderPlan>,
    pub layout: Layout,
    pub warnings: Vec<String>,
}

impl Plan {
    pub fn new(parsed: Arc<Parsed>, allowance: Allowance) -> Checked<Self> {
        let warnings = hooks::check(&parsed)?;
        let usages = Usages::of(&parsed.types);
        let state = State::read(&parsed, usages.of_argument("meet", 1).read)?;
        let parameters = Parameters::read(&parsed, &sizes::fixed_keys(&parsed.tree.doc))?;
        let network = network::read(&parsed, &state)?;
        let measures = measures::read(&parsed, &state, &usages)?;
        let default_look = DefaultLook::of(&state, parsed.dimensions);
        let arrays = Arrays::find(&parsed, &state, &parameters)?;
        let planner = Planner {
            parsed: &parsed,
            usages: &usages,
            state: &state,
            arrays: &arrays,
            measures: &measures,
            network: network.as_ref(),
            default_look: &default_look,
        };
        let step = Step::plan(&planner)?;
        let shaders = planner.shaders(&step)?;
        Ok(Self {
            layout: Layout::within(allowance, &state, &step, &shaders),
            distances: paths::read(&parsed, &state, &step, &usages)?,
            colours: colours::read(&parsed.tree, &state)?,
            workarounds: Workarounds::find(&parsed.types)?,
            parsed,
            parameters,
            state,
            measures,
            network,
            default_look,
            arrays,
            step,
            shaders,
            warnings,
        })
    }

    /// The annotations of the world as a whole.
    pub fn doc(&self) -> &Doc {
        &self.parsed.tree.doc
    }

    /// Each number that moves, of the fields whose bits are set, with its field and column. Their
    /// order is the same in every layout, since the census follows it.
    pub fn moving(&self, fields: u64) -> impl Iterator<Item = (&DeclaredField, &Leaf, usize)> {
        let mut numbers: Vec<_> = self.state.moving(fields).collect();
        numbers.sort_by_key(|(.., column)| *column);
        let last = self.layout.moving_columns - 1;
        numbers.into_iter().map(move |(field, leaf, column)| (field, leaf, column.min(last)))
    }

    /// The file's own, and then those that teem adds.
    pub fn causes(&self) -> Vec<String> {
        let ours = self.doc().has("cull_above").then_some("culled").into_iter().chain(["erased"]);
        self.parsed.deaths.iter().cloned().chain(ours.map(String::from)).collect()
    }
}
