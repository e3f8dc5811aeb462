//! A 64-bit hash of all simulated state: the step, and every population's counts and fields.
//!
//! It goes by a field's name and an agent's slot, so the layout of the columns does not change it.

use std::sync::LazyLock;

use super::hash::mix_bits;
use super::{Population, Scalar, ScalarKind};
use crate::gpu::{Array, Bindings, Buffer, Kernel, Uniform};

/// The result, which must be zero when the kernels start.
pub static OUTPUT: LazyLock<Array<u64>> = LazyLock::new(|| Array::zeroed("state hash", 1));

/// The `HashedPart`s of a field, for `engine/state_hash.wgsl`.
fn parts(scalar: &Scalar, population: u32) -> impl Iterator<Item = [u32; 4]> {
    let salt = scalar.name.bytes().fold(population, |salt, byte| mix_bits(salt ^ u32::from(byte)));
    let (shift, mask) = scalar.packing.map_or((0, u32::MAX), |packing| (packing.shift, 0xffff));
    let words = 1 + u32::from(matches!(scalar.kind, ScalarKind::Id));
    (0..words).map(move |word| [scalar.word + word, shift, mask, mix_bits(salt + word)])
}

/// Defines `hashed_word`. The end of a link counts as the id of its agent, which outlasts a snapshot.
fn hashed_words(population: &Population, agents: &Population) -> Bindings {
    let signature = "fn hashed_word(element: u32, word: u32) -> u32";
    match population.is_links {
        true => agents.column_bindings().import("engine/links/hashed"),
        false => {
            Bindings::default().define(format!("{signature} {{ return words[element + word]; }}"))
        }
    }
}

/// The agents come first.
pub fn kernels(populations: &[Population]) -> Vec<Kernel> {
    let mut kernels = Vec::new();
    for (agents, number) in populations.iter().map(Population::as_stored).zip(1..) {
        for (index, column) in agents.columns.iter().enumerate() {
            let parts = column.scalars.iter().flat_map(|scalar| parts(scalar, mix_bits(number)));
            let parts: Vec<_> = parts.flatten().collect();
            let bindings = (agents.books().with("state_hash", &OUTPUT))
                .and(hashed_words(&agents, &populations[0]))
                .with("column", &Uniform::constant("hashed column", &agents.field_at(index, 0)))
                .with("parts", &Buffer::constant_table("hashed parts", &parts))
                .with("words", agents.words(index))
                .constant("HASHES_COUNTS", index == 0);
            kernels.push(bindings.kernel("engine/state_hash", agents.each_tile()));
        }
    }
    kernels
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::bare::memory_for;
    use crate::engine::{Column, Packing, Storage};
    use crate::platform::Wait;
    use crate::testing::gpu;

    const AGENTS: u32 = 5000;

    /// The hash of agents whose fields are what `value` gives for their name and slot.
    fn hash(columns: Vec<Column>, value: impl Fn(&str, u32) -> u32) -> u64 {
        let agents = Population::sorted("agents", AGENTS, AGENTS + 9, columns);
        let hashing = kernels(std::slice::from_ref(&agents));
        let all: Vec<_> = hashing.iter().cloned().chain(agents.deal_handles()).collect();
        let memory = memory_for(gpu(), &all, Some(&agents)).unwrap();
        let fill = |column: &Column| {
            // Padding is no part of the state.
            let mut words = vec![column.words; (AGENTS * column.stride()) as usize];
            for (element, slot) in words.chunks_mut(column.stride() as usize).zip(0..) {
                for scalar in &column.scalars {
                    let number = value(&scalar.name, slot).into();
                    scalar.put(element, scalar.bits_of_whole(number).unwrap());
                }
            }
            words
        };
        agents.write_counts(&memory, agents.founding_counts()).unwrap();
        agents
            .upload_columns(&memory, &Vec::from_iter(agents.columns.iter().map(fill)))
            .wait()
            .unwrap();
        memory.run(agents.deal_handles().iter().chain(&hashing)).unwrap();
        memory.read_one(&OUTPUT).wait().unwrap()
    }

    /// The fields `a` and `b`, as halves of one word.
    fn halves(names: [&'static str; 2]) -> Column {
        let half = |(name, shift)| Scalar {
            packing: Some(Packing { shift, ..Packing::covering([0.0, 999.0]).unwrap() }),
            ..Scalar::new(name, ScalarKind::Float(0.0..=999.0))
        };
        Column::row("halves", "Halves", 1, names.into_iter().zip([0, 16]).map(half))
    }

    #[test]
    fn it_follows_each_field_of_each_agent_and_not_the_columns() {
        let value = |name: &str, slot| mix_bits(slot + 9999 * u32::from(name.as_bytes()[0])) % 999;
        let apart = || {
            let counts = Column::new("counts_of", "Pair").count("m").count("n");
            vec![counts, halves(["a", "b"]), Column::identity(true), Column::lineage()]
        };
        let together = vec![
            Column::new("last", "Last").count("n"),
            Column::joined("records", "Record", &[Column::identity(true), Column::lineage()])
                .count("m"),
            halves(["b", "a"]).stored(Storage::Pooled),
        ];
        let plain = hash(apart(), value);
        assert_eq!(hash(together, value), plain);

        let mut hashes = vec![plain];
        for field in ["m", "n", "a", "b", "id", "parent", "founder", "generation"] {
            let is_changed = |name: &str, slot| name == field && slot == AGENTS - 1;
            hashes.push(hash(apart(), |name, slot| {
                value(name, slot) + u32::from(is_changed(name, slot))
            }));
        }
        hashes
            .push(hash(apart(), |name, slot| value(name, if slot < 2 { 1 - slot } else { slot })));
        hashes.push(hash(apart(), |name, slot| match name {
            "m" => value("n", slot),
            "n" => value("m", slot),
            _ => value(name, slot),
        }));
        assert_eq!(std::collections::HashSet::<_>::from_iter(&hashes).len(), hashes.len());
    }
}
