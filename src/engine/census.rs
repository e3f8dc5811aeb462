//! Counts each species and sums its genes on the GPU.
//!
//! The result has a block per column of genes, and in it a row per species: the head count, then
//! for each gene a 64-bit fixed-point sum and a histogram. The last word is the highest generation.

use std::sync::LazyLock;

use encase::ShaderType;

use super::{Field, Population, ScalarKind};
use crate::gpu::{Array, Kernel, Uniform};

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

/// The uniform of `engine/census.wgsl`.
#[derive(Debug, ShaderType)]
struct CensusLayout {
    species: Field,
    generation: Field,
    species_count: u32,
    finds_generation: u32,
    genes: u32,
    first_word: u32,
    last_word: u32,
}

/// The census of one population.
pub struct CensusPass<'a>(pub &'a Population);

impl CensusPass<'_> {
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

    pub fn words(&self) -> u32 {
        (self.gene_columns().count().max(1) * self.block_words() + 1) as u32
    }

    /// The result, which must be zero when the kernels start.
    pub fn output(&self) -> Array<u32> {
        static OUTPUT: LazyLock<Array<u32>> = LazyLock::new(|| Array::zeroed("census", 0));
        OUTPUT.with_length(self.words())
    }

    pub fn kernels(&self) -> Vec<Kernel> {
        let agents = self.0;
        let [(species, species_words), (generation, generation_words)] =
            ["species", "generation"].map(|name| agents.field(Some(name)));
        let columns = (0..agents.columns.len()).filter(|index| agents.columns[*index].holds_genes);
        let mut counted: Vec<_> = columns.map(|column| (agents.words(column), 4)).collect();
        if counted.is_empty() {
            counted.push((species_words, 0));
        }
        let kernel = |(block, (gene_words, genes)): (usize, (&Array<u32>, u32))| {
            let layout = CensusLayout {
                species,
                generation,
                species_count: self.species_names().len() as u32,
                finds_generation: (block == 0 && agents.scalar("generation").is_some()).into(),
                genes,
                first_word: (block * self.block_words()) as u32,
                last_word: self.words() - 1,
            };
            (agents.books().with("census", &self.output()))
                .with("survey", &Uniform::constant("census layout", &layout))
                .with("species_words", species_words)
                .with("generation_words", generation_words)
                .with("gene_words", gene_words)
                .constant("MAX_SPECIES", MAX_SPECIES as u32)
                .constant("SPECIES_WORDS", SPECIES_WORDS as u32)
                .constant("GENE_WORDS", GENE_WORDS as u32)
                .constant("GENE_BINS", GENE_BINS as u32)
                .constant("GENE_UNIT", GENE_UNIT as f32)
                .kernel("engine/census", agents.each_tile())
        };
        counted.into_iter().enumerate().map(kernel).collect()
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
