//! Counts each species and sums its genes on the GPU.
//!
//! The result has a block for every four genes of a column, and in it a row per species: the head count, then
//! for each gene four 64-bit sums and a histogram. One sum is of the gene in fixed point, and the
//! others make up that of its square. The last word is the highest generation.

use std::sync::LazyLock;

use encase::ShaderType;
use glam::{UVec4, Vec4};

use super::field_sums::FieldSums;
use super::{Field, MAX_SPECIES, Population, Scalar, ScalarKind};
use crate::gpu::{Array, Kernel, Uniform};

/// A gene's histogram has this many equal bins over its range.
pub const GENE_BINS: usize = 20;
/// The top of a gene's range in fixed point. A whole tile of them fits in 32 bits.
pub(super) const GENE_UNIT: f64 = 524_288.0;
const GENE_WORDS: usize = 8 + GENE_BINS;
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
    /// The mean of each other number that its members have, such as `energy` and `age`. `None`
    /// when it has died out.
    pub field_means: Vec<(&'static str, Option<f64>)>,
}

/// One gene across a species.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gene {
    /// Its name in files and reports.
    pub name: &'static str,
    /// `None` when the species has died out.
    pub mean: Option<f64>,
    /// Over all its members, and so with a divisor of their number.
    pub standard_deviation: Option<f64>,
    /// Head counts in equal bins over 0 to 1, or over the gene's range if that reaches beyond.
    pub histogram: Vec<u32>,
    pub(crate) range: [f32; 2],
}

/// The uniform of `engine/census.wgsl`.
#[derive(Debug, ShaderType)]
struct CensusLayout {
    species: Field,
    generation: Field,
    /// For each gene: its word, the bottom of its range, and 1 over the range's width.
    words: UVec4,
    lows: Vec4,
    scales: Vec4,
    stride: u32,
    species_count: u32,
    finds_generation: u32,
    genes: u32,
    first_word: u32,
    last_word: u32,
}

/// One that lies within 0 to 1 is binned over all of that, so that such genes can be compared.
pub fn range_of(gene: &Scalar) -> [f32; 2] {
    match &gene.kind {
        ScalarKind::Float(range) if *range.start() < 0.0 || *range.end() > 1.0 => {
            [*range.start(), *range.end()]
        }
        _ => [0.0, 1.0],
    }
}

/// The census of one population.
pub struct CensusPass<'a>(pub &'a Population);

impl CensusPass<'_> {
    /// Each with its column. There is always one, for the head counts.
    fn blocks(&self) -> Vec<(usize, Vec<&Scalar>)> {
        let blocks = self.0.scalars_in_fours(|scalar| scalar.is_gene);
        if blocks.is_empty() { vec![(0, Vec::new())] } else { blocks }
    }

    fn block_words(&self) -> usize {
        self.0.species_names().len() * SPECIES_WORDS
    }

    pub fn words(&self) -> u32 {
        (self.blocks().len() * self.block_words() + 1) as u32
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
        let kernel = |(block, (column, genes)): (usize, (usize, Vec<&Scalar>))| {
            let ranges: [_; 4] =
                std::array::from_fn(|i| genes.get(i).map_or([0.0, 1.0], |gene| range_of(gene)));
            let layout = CensusLayout {
                species,
                generation,
                words: std::array::from_fn(|i| genes.get(i).map_or(0, |gene| gene.word)).into(),
                lows: ranges.map(|[low, _]| low).into(),
                scales: ranges.map(|[low, high]| 1.0 / (high - low)).into(),
                stride: agents.columns[column].stride(),
                species_count: self.0.species_names().len() as u32,
                finds_generation: (block == 0 && agents.scalar("generation").is_some()).into(),
                genes: genes.len() as u32,
                first_word: (block * self.block_words()) as u32,
                last_word: self.words() - 1,
            };
            (agents.books().with("census", &self.output()))
                .with("fields", &Uniform::constant("census layout", &layout))
                .with("species_words", species_words)
                .with("generation_words", generation_words)
                .with("gene_words", agents.words(column))
                .constant("MAX_SPECIES", MAX_SPECIES as u32)
                .constant("SPECIES_WORDS", SPECIES_WORDS as u32)
                .constant("GENE_WORDS", GENE_WORDS as u32)
                .constant("GENE_BINS", GENE_BINS as u32)
                .constant("GENE_UNIT", GENE_UNIT as f32)
                .kernel("engine/census", agents.each_tile())
        };
        self.blocks().into_iter().enumerate().map(kernel).collect()
    }

    /// Reads the words of [`Self::output`], and those of [`FieldSums::output`].
    pub fn read(&self, words: &[u32], field_sums: &[u32]) -> Vec<Species> {
        let block_words = self.block_words();
        let species = |(index, name): (usize, String)| {
            let population = words[index * SPECIES_WORDS];
            let mut genes = Vec::new();
            for (block, (_, scalars)) in self.blocks().into_iter().enumerate() {
                let row = &words[block * block_words + index * SPECIES_WORDS + 1..];
                for (scalar, entry) in scalars.into_iter().zip(row.chunks(GENE_WORDS)) {
                    let [sum, highs, crossed, lows] = [0, 2, 4, 6]
                        .map(|at| u128::from(entry[at + 1]) << 32 | u128::from(entry[at]));
                    let squares = (highs << 20) + (crossed << 11) + lows;
                    let spread =
                        (squares * u128::from(population)).saturating_sub(sum * sum) as f64;
                    let range = range_of(scalar);
                    let [low, high] = range.map(f64::from);
                    let scaled = |total: f64| {
                        (population > 0)
                            .then(|| total / GENE_UNIT / f64::from(population) * (high - low))
                    };
                    genes.push(Gene {
                        name: scalar.name,
                        mean: scaled(sum as f64).map(|above| low + above),
                        standard_deviation: scaled(spread.sqrt()),
                        histogram: entry[8..].to_vec(),
                        range,
                    });
                }
            }
            let mean = |(name, sum)| (name, (population > 0).then(|| sum / f64::from(population)));
            let field_means =
                FieldSums(self.0).read(field_sums, index).into_iter().map(mean).collect();
            Species { name, population, genes, field_means }
        };
        self.0.species_names().into_iter().enumerate().map(species).collect()
    }
}
