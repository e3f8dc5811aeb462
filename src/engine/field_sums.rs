//! Sums the numeric fields that are not genes, such as energy and age, by species.
//!
//! These have no range to scale by, and a sum of floats would depend on its order. So a sum is one
//! long fixed-point number, wide enough for any float, in limbs that each stand for 16 bits. An
//! agent adds its value to at most three limbs, in integers, and the CPU does the carrying.

use std::sync::LazyLock;

use encase::ShaderType;
use glam::UVec4;

use super::{Field, MAX_SPECIES, Population, Scalar, ScalarKind};
use crate::gpu::{Array, Kernel, Uniform};

const LIMBS: usize = 19;
/// The bit of a sum that is worth 1. The smallest float is 149 below it.
const PLACE_OF_ONE: i32 = 160;

/// How the shader reads a field's word.
const FLOAT: u32 = 0;
const SIGNED: u32 = 1;
const UNSIGNED: u32 = 2;

/// The uniform of `engine/field_sums.wgsl`.
#[derive(Debug, ShaderType)]
struct SummedFields {
    species: Field,
    column: Field,
    words: UVec4,
    kinds: UVec4,
    species_count: u32,
    fields: u32,
    first_limb: u32,
}

/// How the shader reads a field, if it is one to be summed.
fn kind_of(scalar: &Scalar) -> Option<u32> {
    match scalar.kind {
        _ if scalar.is_gene || scalar.is_derived || !scalar.is_shown => None,
        ScalarKind::Float(_) => Some(FLOAT),
        ScalarKind::Integer => Some(SIGNED),
        ScalarKind::Count => Some(UNSIGNED),
        ScalarKind::Label(_) | ScalarKind::Id => None,
    }
}

pub struct FieldSums<'a>(pub &'a Population);

impl FieldSums<'_> {
    /// Up to four fields of one column, with that column.
    fn blocks(&self) -> Vec<(usize, Vec<&Scalar>)> {
        self.0.scalars_in_fours(|scalar| kind_of(scalar).is_some())
    }

    fn limbs_per_field(&self) -> usize {
        self.0.species_names().len() * LIMBS
    }

    pub fn words(&self) -> u32 {
        let fields: usize = self.blocks().iter().map(|(_, fields)| fields.len()).sum();
        (2 * fields * self.limbs_per_field()) as u32
    }

    /// The result, which must be zero when the kernels start.
    pub fn output(&self) -> Array<u32> {
        static OUTPUT: LazyLock<Array<u32>> = LazyLock::new(|| Array::zeroed("field sums", 0));
        OUTPUT.with_length(self.words())
    }

    pub fn kernels(&self) -> Vec<Kernel> {
        let (agents, mut first_limb) = (self.0, 0);
        let (species, species_words) = agents.field(Some("species"));
        let kernel = |(column, fields): (usize, Vec<&Scalar>)| {
            let of_each = |value: fn(&Scalar) -> Option<u32>| {
                UVec4::from(std::array::from_fn(|i| {
                    fields.get(i).and_then(|f| value(f)).unwrap_or(0)
                }))
            };
            let summed = SummedFields {
                species,
                column: agents.field_at(column, 0),
                words: of_each(|field| Some(field.word)),
                kinds: of_each(kind_of),
                species_count: (self.limbs_per_field() / LIMBS) as u32,
                fields: fields.len() as u32,
                first_limb,
            };
            first_limb += (fields.len() * self.limbs_per_field()) as u32;
            (agents.books().with("sums", &self.output()))
                .with("summed", &Uniform::constant("summed fields", &summed))
                .with("species_words", species_words)
                .with("column_words", agents.words(column))
                .constant("MAX_SPECIES", MAX_SPECIES as u32)
                .constant("FLOAT", FLOAT)
                .constant("UNSIGNED", UNSIGNED)
                .constant("LIMBS", LIMBS as u32)
                .constant("PLACE_OF_ONE", PLACE_OF_ONE as u32)
                .kernel("engine/field_sums", agents.each_tile())
        };
        self.blocks().into_iter().map(kernel).collect()
    }

    /// The sum of each field over one species, from the words of [`Self::output`].
    pub fn read(&self, mut words: &[u32], species: usize) -> Vec<(&'static str, f64)> {
        let value = |(place, limb): (i32, &[u32])| {
            let limb = (u64::from(limb[1]) << 32 | u64::from(limb[0])) as i64;
            limb as f64 * 2f64.powi(16 * place - PLACE_OF_ONE)
        };
        let mut sums = Vec::new();
        for (_, fields) in self.blocks() {
            let own = words.chunks(2 * LIMBS).skip(species * fields.len());
            let sum = |limbs: &[u32]| (0..).zip(limbs.chunks(2)).map(value).sum::<f64>();
            sums.extend(fields.iter().map(|field| field.name).zip(own.map(sum)));
            words = &words[2 * fields.len() * self.limbs_per_field()..];
        }
        sums
    }
}
