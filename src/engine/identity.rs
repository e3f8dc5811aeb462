//! The engine writes who each agent is. This is the code that it generates for a population.

use super::{Population, Storage};
use crate::gpu::{Bindings, DispatchSize, Kernel};

impl Population {
    /// For the kernels that make agents: every column, declared and writable, and the functions
    ///
    /// - `copy_agent(source, slot)` and `move_agent(source, slot)`, which leaves the pool alone;
    /// - `name_founder(slot, id)` and `name_child(slot, id, second_parent)`;
    /// - `hash_id(slot)`, which brings the handle up to date.
    pub(super) fn making_agents(&self) -> Bindings {
        let (mut wgsl, mut moves, mut pooled) = (String::new(), String::new(), String::new());
        for column in &self.columns {
            wgsl +=
                &format!("var<storage, read_write> {}: array<{}>;\n", column.name, column.element);
            match column.storage {
                Storage::Pooled => {
                    pooled += &column.copy("handles[source].entry", "handles[slot].entry")
                }
                _ => moves += &column.copy("source", "slot"),
            }
        }
        let when = |holds: bool, wgsl: &'static str| if holds { wgsl } else { "" };
        let has = |field| self.scalar(field).is_some();
        let own = "    let own = handles[slot].entry;\n";
        let own = when(has("id"), own);
        let handles =
            when(self.handles.is_some(), "var<storage, read_write> handles: array<Handle>;\n");
        let hash = "    let id = identities[own].id;\n    \
                    handles[slot].id_hash = mix_bits(mix_bits(id.x) ^ id.y);\n";
        let hash = when(self.has_id_hashes, hash);
        let founder = [
            when(has("id"), "    identities[own].id = id;\n"),
            when(has("parent"), "    identities[own].parent = NOBODY;\n"),
            when(
                has("parent"),
                "    lineages[own] = Lineage();\n    lineages[own].founder = id;\n",
            ),
            when(has("second_parent"), "    mates[own].second_parent = NOBODY;\n"),
        ];
        let mated = "    let mate = handles[second].entry;\n    \
                     mates[own].second_parent = identities[mate].id;\n    \
                     lineages[own].generation = max(lineages[own].generation, lineages[mate].generation);\n";
        let child = [
            when(has("second_parent"), mated),
            when(has("parent"), "    identities[own].parent = identities[own].id;\n"),
            when(has("parent"), "    lineages[own].generation += 1u;\n"),
            when(has("id"), "    identities[own].id = id;\n"),
        ];
        let [founder, child] = [founder.concat(), child.concat()];
        self.bindings().import("common/hash").import("common/state").define(format!(
            "{wgsl}{handles}\
             fn move_agent(source: u32, slot: u32) {{\n{moves}}}\n\
             fn copy_agent(source: u32, slot: u32) {{\n    move_agent(source, slot);\n{pooled}}}\n\
             fn hash_id(slot: u32) {{\n{own}{hash}}}\n\
             fn name_founder(slot: u32, id: vec2u) {{\n{own}{founder}    hash_id(slot);\n}}\n\
             fn name_child(slot: u32, id: vec2u, second: u32) {{\n{own}{child}    hash_id(slot);\n}}"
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
