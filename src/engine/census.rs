//! Counts each species and sums its genes on the GPU.
//!
//! The result has a block per column of genes, and in it a row per species: the head count, then
//! for each gene a 64-bit fixed-point sum and a histogram. The last word is the highest generation.

use serde_json::json;

use super::{Population, ScalarKind};
use crate::gpu::{Buffer, Kernel};

pub const MAX_SPECIES: usize = 8;
/// A gene's histogram has this many equal bins over 0 to 1.
pub const GENE_BINS: usize = 20;
/// A gene of 1 in fixed point. A whole tile of them fits in 32 bits.
const GENE_UNIT: f64 = 524_288.0;
const GENE_WORDS: usize = 2 + GENE_BINS;
const SPECIES_WORDS: usize = 1 + 4 * GENE_WORDS;

/// One species at one step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Species {
    /// Its name in files and reports.
    pub name: String,
    /// How many are alive.
    pub population: u32,
    /// Its genes, in the world's order.
    pub genes: Vec<Gene>,
}

/// One gene across a species.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gene {
    /// Its name in files and reports.
    pub name: &'static str,
    /// `None` when the species has died out.
    pub mean: Option<f64>,
    /// Head counts in equal bins over 0 to 1.
    pub histogram: Vec<u32>,
}

/// The census of one population.
pub struct Survey<'a>(pub &'a Population);

impl Survey<'_> {
    /// A population without species is one, named after it.
    pub fn species_names(&self) -> Vec<String> {
        match self.0.scalar("species").map(|(_, scalar)| &scalar.kind) {
            Some(ScalarKind::Label(names)) => names.clone(),
            _ => vec![self.0.name.to_owned()],
        }
    }

    fn gene_columns(&self) -> impl Iterator<Item = &super::Column> {
        self.0.columns.iter().filter(|column| column.holds_genes)
    }

    fn block_words(&self) -> usize {
        self.species_names().len() * SPECIES_WORDS
    }

    /// The result, which must be zero when the kernels start.
    pub fn output(&self) -> Buffer {
        let words = self.gene_columns().count().max(1) * self.block_words() + 1;
        Buffer::zeroed("census", 4 * words as u64)
    }

    pub fn kernels(&self) -> Vec<Kernel> {
        let agents = self.0;
        let (index, species_word) = agents.scalar("species").map_or((0, 0), |(i, s)| (i, s.word));
        let species_column = &agents.columns[index];
        let generation = agents.scalar("generation").map(|(i, s)| (&agents.columns[i], s.word));
        let (generation_column, generation_word) = generation.unwrap_or((species_column, 0));
        let mut surveyed: Vec<_> = self.gene_columns().map(|column| (column, 4)).collect();
        if surveyed.is_empty() {
            surveyed.push((species_column, 0));
        }
        let kernel = |(block, (column, genes)): (usize, (&super::Column, u32))| {
            let survey = json!({
                "species": self.species_names().len(),
                "species_stride": species_column.stride,
                "species_word": species_word,
                "finds_generation": block == 0 && generation.is_some(),
                "generation_stride": generation_column.stride,
                "generation_word": generation_word,
                "last_word": self.output().bytes / 4 - 1,
                "genes": genes,
                "first_word": block * self.block_words(),
            });
            (agents.books().with("census", self.output()))
                .with("survey", Buffer::uniform(&format!("survey {block}"), "Survey", &survey))
                .with("species_words", agents.state_buffer(species_column).declaring(""))
                .with("generation_words", agents.state_buffer(generation_column).declaring(""))
                .with("gene_words", agents.state_buffer(column).declaring(""))
                .define(format!(
                    "const MAX_SPECIES = {MAX_SPECIES}u;\nconst SPECIES_WORDS = {SPECIES_WORDS}u;\n\
                     const GENE_WORDS = {GENE_WORDS}u;\nconst GENE_BINS = {GENE_BINS}u;\n\
                     const GENE_UNIT = {GENE_UNIT:?};"
                ))
                .kernel("engine/census", agents.each_tile())
        };
        surveyed.into_iter().enumerate().map(kernel).collect()
    }

    /// Reads the words of [`Self::output`].
    pub fn read(&self, words: &[u32]) -> Vec<Species> {
        let block_words = self.block_words();
        let species = |(index, name): (usize, String)| {
            let population = words[index * SPECIES_WORDS];
            let mut genes = Vec::new();
            for (block, column) in self.gene_columns().enumerate() {
                let row = &words[block * block_words + index * SPECIES_WORDS + 1..];
                for (scalar, entry) in column.scalars.iter().zip(row.chunks(GENE_WORDS)) {
                    let sum = (u64::from(entry[1]) << 32 | u64::from(entry[0])) as f64 / GENE_UNIT;
                    let mean = (population > 0).then(|| sum / f64::from(population));
                    genes.push(Gene { name: scalar.name, mean, histogram: entry[2..].to_vec() });
                }
            }
            Species { name, population, genes }
        };
        self.species_names().into_iter().enumerate().map(species).collect()
    }
}
