//! The kernel that adds noise to the children's wide arrays, with a thread for each word.

use super::blueprint::Parts;
use super::columns::WIDE;
use super::wide::in_its_column;
use super::{listed, storage};
use crate::gpu::{Buffer, Kernel};
use crate::worlds::file::plan::WideArray;

impl WideArray<'_> {
    /// As `world_file/mutation.wgsl` has it.
    fn mutable(&self, number: usize) -> String {
        let (step, [low, high]) = match self.field.packing {
            Some(it) => (it.step, [it.least, it.most].map(f32::from)),
            None => (0.0, self.field.range.map_or([f32::MIN, f32::MAX], |it| it.map(|n| n as f32))),
        };
        let (first, count) = (self.words.start, self.field.leaves.len());
        format!("Mutable({first}u, {count}u, {step:?}, {low:?}, {high:?}, deviations[{number}])")
    }
}

impl Parts<'_> {
    /// There is one of `deviations` for each wide array.
    pub(super) fn mutating(&self, deviations: &[Option<f32>]) -> Option<Kernel> {
        let arrays = self.plan.state.wide_arrays();
        let given = arrays.iter().zip(deviations).filter_map(|(array, it)| Some((array, (*it)?)));
        let (arrays, deviations): (Vec<_>, Vec<_>) = given.unzip();
        let (first, last) = arrays.first().zip(arrays.last()).filter(|_| self.plan.step.breeds)?;
        let mut parts = self.plan.wide_parts();
        parts.retain(|(_, words)| words.start < last.words.end && first.words.start < words.end);

        let mut wgsl = storage("handles", "Handle", false);
        wgsl.extend(parts.iter().map(|(at, _)| storage(WIDE[*at].0, WIDE[*at].1, true)));
        let load = in_its_column(&parts, &[""], |_, word| format!("bits = {word}; "));
        let store = in_its_column(&parts, &[""], |_, word| format!("{word} = bits; "));
        wgsl += &format!(
            "fn word_at(entry: u32, word: u32) -> u32 {{ var bits: u32; {load} return bits; }}\n\
             fn set_word(entry: u32, word: u32, bits: u32) {{ {store} }}\n\
             fn mutable_arrays() -> array<Mutable, ARRAYS> {{ return array({}); }}\n",
            listed(arrays.iter().enumerate().map(|(number, array)| array.mutable(number)))
        );
        let deviations = Buffer::table("deviations", bytemuck::cast_slice(&deviations));
        let bindings = self.agents().bindings_for_rules().and(self.compaction.bindings());
        let bindings = (bindings.with("deviations", &deviations).define(wgsl))
            .constant("ARRAYS", arrays.len() as u32);
        Some(bindings.kernel("world_file/mutation", self.compaction.group_per_litter()))
    }
}
