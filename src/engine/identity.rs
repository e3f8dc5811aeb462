//! The engine writes who each agent is. This is the code that it generates for a population.

use super::{Column, Population, Storage};
use crate::gpu::{Bindings, DispatchSize, Kernel};

impl Population {
    /// For the kernels that make agents: every column, declared and writable, and the functions
    ///
    /// - `copy_agent(source, slot)`;
    /// - `name_founder(slot, id)`, which first clears the column of the lineage, and
    ///   `rename_founder(slot, id)`, which does not;
    /// - `name_child(slot, id, second_parent)`;
    /// - `hash_id(slot)`, which brings the handle up to date.
    pub(super) fn making_agents(&self) -> Bindings {
        let (mut wgsl, mut copies) = (String::new(), String::new());
        for column in &self.columns {
            wgsl += &column.writable();
            copies += &match column.storage {
                Storage::Pooled => column.copy("handles[source].entry", "handles[slot].entry"),
                _ => column.copy("source", "slot"),
            };
        }
        if self.handles.is_some() {
            wgsl += "var<storage, read_write> handles: array<Handle>;\n";
        }
        let column_of = |field| self.scalar(field).map(|(column, _)| &self.columns[column]);
        let [ids, parents, mates, lineages] =
            ["id", "parent", "second_parent", "founder"].map(column_of);
        let [mut own, mut hash, mut clear, mut founder, mut child] = [const { String::new() }; 5];
        if let Some(Column { name: ids, .. }) = ids {
            own += "    let own = handles[slot].entry;\n";
            if self.has_id_hashes {
                hash = format!(
                    "    let id = {ids}[own].id;\n    \
                     handles[slot].id_hash = mix_bits(mix_bits(id.x) ^ id.y);\n"
                );
            }
            if let Some((Column { name: parents, .. }, lineages)) = parents.zip(lineages) {
                let Column { name: lineages, element: lineage, .. } = lineages;
                if let Some(Column { name: mates, .. }) = mates {
                    founder += &format!("    {mates}[own].second_parent = NOBODY;\n");
                    child += &format!(
                        "    let mate = handles[second].entry;\n    \
                         {mates}[own].second_parent = {ids}[mate].id;\n    \
                         {lineages}[own].generation = max({lineages}[own].generation, {lineages}[mate].generation);\n"
                    );
                }
                clear = format!("    {lineages}[own] = {lineage}();\n");
                founder += &format!(
                    "    {parents}[own].parent = NOBODY;\n    {lineages}[own].founder = id;\n"
                );
                child += &format!(
                    "    {parents}[own].parent = {ids}[own].id;\n    {lineages}[own].generation += 1u;\n"
                );
            }
            let naming = format!("    {ids}[own].id = id;\n    hash_id(slot);\n");
            (founder, child) = (founder + &naming, child + &naming);
        }
        self.bindings().import("common/hash").import("common/state").define(format!(
            "{wgsl}\
             fn copy_agent(source: u32, slot: u32) {{\n{copies}}}\n\
             fn hash_id(slot: u32) {{\n{own}{hash}}}\n\
             fn rename_founder(slot: u32, id: vec2u) {{\n{own}{founder}}}\n\
             fn name_founder(slot: u32, id: vec2u) {{\n{own}{clear}    rename_founder(slot, id);\n}}\n\
             fn name_child(slot: u32, id: vec2u, second: u32) {{\n{own}{child}}}"
        ))
    }

    /// [`Self::making_agents`], and `fn share_handle(slot)`, which copies a handle to the spare set.
    pub(super) fn freeing_entries(&self) -> Bindings {
        let bindings = self.making_agents();
        match self.handles.as_ref().filter(|_| self.sets.is_some()) {
            Some(handles) => bindings.with("spare_handles", &handles.spare()).define(
                "var<storage, read_write> spare_handles: array<Handle>;\n\
                 fn share_handle(slot: u32) { spare_handles[slot] = handles[slot]; }",
            ),
            None => bindings.define("fn share_handle(slot: u32) {}"),
        }
    }

    /// Gives each slot the pool entry of its own number.
    pub fn deal_handles(&self) -> Option<Kernel> {
        let slots = self.handles.as_ref().map(|_| DispatchSize::Items(self.capacity))?;
        Some(self.freeing_entries().kernel("engine/deal_handles", slots))
    }
}
