//! World state: a population of one, which the rules read as a uniform.

use super::blueprint::Parts;
use super::columns::scalar;
use super::shader::Writer;
use super::{imports, lines};
use crate::engine::measures::GLOBALS;
use crate::engine::{Column, Population};
use crate::error::Result;
use crate::gpu::{DispatchSize, Kernel};
use crate::worlds::Stage;
use crate::worlds::file::language::Site;
use crate::worlds::file::plan::{DeclaredField, Plan};
use crate::worlds::file::read::{Leaf, Number};
use crate::worlds::file::skeleton::filled;

impl Plan {
    fn global_numbers(&self) -> impl Iterator<Item = (&DeclaredField, &Leaf)> {
        let fields = self.state.globals.iter();
        fields.flat_map(|field| field.leaves.iter().map(move |leaf| (field, leaf)))
    }

    pub(super) fn global_population(&self) -> Option<Population> {
        let mut column = Column::new("world_state", "WorldState");
        for (field, leaf) in self.global_numbers() {
            let member = format!("own_{}", leaf.name);
            column = column.member(&member, leaf.number.stored_type(), [scalar(field, leaf)]);
        }
        (column.words > 0).then(|| Population::unsorted(GLOBALS, 1, 1, vec![column]))
    }
}

impl Writer<'_> {
    pub fn global_declarations(&self) -> String {
        let is_writer = self.shader.is_at(Site::FoundGlobals) || self.shader.is_at(Site::Globals);
        let space = if is_writer { "storage, read_write" } else { "uniform" };
        match self.shader.uses_globals {
            true => format!(
                "var<private> helper_globals: user_Globals;\nvar<{space}> world_state: WorldState;\n"
            ),
            false => String::new(),
        }
    }

    pub fn global_loads(&self) -> String {
        let numbers = self.plan.global_numbers().filter(|_| self.shader.uses_globals);
        lines(numbers.map(|(_, Leaf { path, name, number })| {
            let test = if *number == Number::Bool { " != 0u" } else { "" };
            format!("helper_globals{path} = world_state.own_{name}{test};")
        }))
    }

    /// For the sites that change the state.
    pub fn global_storing(&self) -> Result<String> {
        let (mut checks, mut stores) = (String::new(), Vec::new());
        for (field, leaf) in self.plan.global_numbers() {
            let (value, ty) = (format!("state{}", leaf.path), leaf.number.stored_type());
            checks += &self.plan.checks(field, leaf.number, &value, "reason");
            stores.push(format!("world_state.own_{} = {ty}({value});", leaf.name));
        }
        let (ty, before) = match self.shader.uses_globals {
            true => ("user_Globals", "helper_globals"),
            false => ("u32", "0u"),
        };
        filled(
            "globals",
            &[("type", &ty), ("before", &before), ("checks", &checks), ("stores", &lines(stores))],
        )
    }

    /// What `update_globals` is given.
    pub fn step_measures(&self) -> Result<String> {
        let columns = self.plan.measures.iter().zip(0..).filter(|(it, _)| it.is_in_step);
        let clears = columns.clone().flat_map(|(column, index)| {
            let bins = column.first_bin.map(|first| {
                format!("clear_bins({index}u, {first}u, {}u);", column.statistic.bins())
            });
            bins.into_iter().chain([format!("clear_record({index}u);")])
        });
        filled(
            "step_measures",
            &[
                ("imports", &imports(&[(self.plan.has_histograms(), "world_file/histograms")])),
                ("members", &lines(self.all_measures(|column| column.is_in_step))),
                ("clears", &lines(clears)),
            ],
        )
    }
}

impl Parts<'_> {
    pub fn global_founding(&self) -> Option<Kernel> {
        let bindings = self.runs(Site::FoundGlobals).then(|| self.with(Site::FoundGlobals))?;
        Some(bindings.kernel("world_file/found_globals", DispatchSize::ONE_GROUP))
    }

    /// The end of a step: the measures that `update_globals` reads, and then that.
    pub fn global_stage(&self) -> Option<Stage> {
        let bindings = self.runs(Site::Globals).then(|| self.measuring_at(Site::Globals, true))?;
        let update = bindings.kernel("world_file/update_globals", DispatchSize::ONE_GROUP);
        Some(Stage::new("globals", self.measuring_kernels(true).into_iter().chain([update])))
    }
}
