//! The counts that come back from the GPU.

use super::readout::{Readout, StepCounts};
use crate::engine::ancestry::Family;
use crate::engine::census::{Gene, Species};
use crate::table::{Table, Values, make_distinct};
use crate::units::as_written;
use crate::worlds::Blueprint;

/// A world's counts at one step. Births, deaths and the like are totals since step 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Census {
    /// The steps taken, at 60 to a simulated second.
    pub step: u64,
    /// The agents alive. In a world without agents, the number of cells.
    pub population: u32,
    /// Founders are not births.
    pub births: u64,
    /// By cause.
    pub deaths: Vec<(String, u64)>,
    /// Births that found the world at its capacity, or their cell taken.
    pub refused_births: u64,
    /// Neighbour searches that went over `neighbours.budget`, and took a sample.
    pub sampled_agents: u64,
    /// Each species, living or not. A world without agents has none.
    pub species: Vec<Species>,
    /// How much there is of everything else, such as food.
    pub resources: Vec<(String, u32)>,
    /// What a world file measures, and then what teem counts of its cells. A mean of nobody is
    /// `None`, as is any number that is not finite.
    pub measures: Vec<(String, Option<f64>)>,
    /// For each `@histogram` of a world file, how often it met 0, 1, 2 and so on.
    pub histograms: Vec<(String, Vec<u32>)>,
    /// Each number of a world file's `Globals`. A choice is its place, and a switch is 0 or 1.
    pub globals: Vec<(String, f64)>,
    /// The same as `step`, if the world's rules have ended the run there.
    pub stopped_at: Option<u64>,
    /// Only then is there a column for that.
    pub(super) can_stop: bool,
    /// The highest among the living.
    pub(crate) generation: u32,
    /// The steps that all agents together have lived.
    pub(crate) agent_steps: u64,
    /// See [`Readout::lists_erased_last`].
    pub(super) lists_erased_last: bool,
    /// Empty unless a family tree is kept.
    pub(crate) families: Vec<Family>,
}

/// The words of a column's name. Those that it does not need are empty.
pub type Words<'a> = [&'a str; 3];

fn column_name(words: Words<'_>) -> String {
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

fn of_genes(
    species: &Species,
    value: fn(&Gene) -> Option<f64>,
) -> impl Iterator<Item = (&String, Option<f64>)> {
    species.genes.iter().map(move |gene| (&gene.name, value(gene)))
}

fn of_fields(species: &Species) -> impl Iterator<Item = (&String, Option<f64>)> {
    species.field_means.iter().map(|(name, mean)| (name, *mean))
}

impl Census {
    pub(crate) fn has_agents(&self) -> bool {
        !self.species.is_empty()
    }

    /// The mean over all species of what `value` gives for each.
    fn pooled(&self, value: impl Fn(&Species) -> Option<f64>) -> Option<f64> {
        let sums = self.species.iter().filter_map(|s| Some(value(s)? * f64::from(s.population)));
        Some(sums.reduce(|a, b| a + b)? / f64::from(self.population))
    }

    /// The mean of a gene over all species. `None` if nobody is alive, or there is no such gene.
    pub fn gene_mean(&self, name: &str) -> Option<f64> {
        self.pooled(|species| species.genes.iter().find(|gene| gene.name == name)?.mean)
    }

    /// The same for its standard deviation.
    pub fn gene_standard_deviation(&self, name: &str) -> Option<f64> {
        let mean = self.gene_mean(name)?;
        let variance = |species: &Species| {
            let gene = species.genes.iter().find(|gene| gene.name == name)?;
            Some(gene.standard_deviation?.powi(2) + (gene.mean? - mean).powi(2))
        };
        self.pooled(variance).map(f64::sqrt)
    }

    /// The same for the mean of another field, such as `energy`.
    pub fn field_mean(&self, name: &str) -> Option<f64> {
        self.pooled(|species| species.field_means.iter().find(|(known, _)| *known == name)?.1)
    }

    fn each_count(&self, mut visit: impl FnMut(Words<'_>, u64)) {
        visit(["step", "", ""], self.step);
        visit(["population", "", ""], self.population.into());
        self.species.iter().for_each(|s| visit(["population", &s.name, ""], s.population.into()));
        self.resources.iter().for_each(|(name, count)| visit([name, "", ""], (*count).into()));
        if !self.has_agents() {
            return;
        }
        visit(["births", "", ""], self.births);
        self.deaths.iter().for_each(|(cause, count)| visit(["deaths", cause, ""], *count));
        visit(["refused_births", "", ""], self.refused_births);
        visit(["sampled_agents", "", ""], self.sampled_agents);
    }

    /// A figure over all for each name, then the same for each species.
    fn by_species<'a, Own: Iterator<Item = (&'a String, Option<f64>)>>(
        &'a self,
        prefix: &str,
        overall: impl Fn(&Self, &str) -> Option<f64>,
        own: impl Fn(&'a Species) -> Own,
        visit: &mut impl FnMut(Words<'_>, Option<f64>),
    ) {
        for (name, _) in self.species.iter().take(1).flat_map(&own) {
            visit([prefix, name, ""], overall(self, name).map(as_written));
        }
        for species in &self.species {
            for (name, value) in own(species) {
                visit([prefix, name, &species.name], value.map(as_written));
            }
        }
    }

    /// Visits every figure, and allocates nothing. The mean of nobody is `None`. A new column goes
    /// last, so that the others keep their places.
    pub(crate) fn each_cell(&self, mut visit: impl FnMut(Words<'_>, Option<f64>)) {
        const ERASED: Words<'_> = ["deaths", "erased", ""];
        let mut erased = None;
        self.each_count(|words, count| match self.lists_erased_last && words == ERASED {
            true => erased = Some(count as f64),
            false => visit(words, Some(count as f64)),
        });
        let means = |gene: &Gene| gene.mean;
        self.by_species("mean", Self::gene_mean, |s| of_genes(s, means), &mut visit);
        self.measures.iter().for_each(|(name, value)| visit([name, "", ""], *value));
        self.globals.iter().for_each(|(name, value)| visit([name, "", ""], Some(*value)));
        let spreads = |species| of_genes(species, |gene| gene.standard_deviation);
        self.by_species("sd", Self::gene_standard_deviation, spreads, &mut visit);
        self.by_species("mean", Self::field_mean, of_fields, &mut visit);
        if erased.is_some() {
            visit(ERASED, erased);
        }
        if self.can_stop {
            visit(["stopped_at", "", ""], self.stopped_at.map(|step| step as f64));
        }
    }

    /// Those figures, each with the name of its column.
    pub(crate) fn cells(&self) -> Vec<(String, Option<f64>)> {
        let mut cells = Vec::new();
        self.each_cell(|words, value| cells.push((column_name(words), value)));
        make_distinct(cells.iter_mut().map(|(name, _)| name));
        cells
    }

    /// The names of the columns that hold whole numbers.
    pub(crate) fn count_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        self.each_count(|words, _| names.push(column_name(words)));
        names
    }

    /// The columns of `teem run --stats`, with a row for each census.
    pub fn table(censuses: &[Self]) -> Table {
        let counts = censuses.first().map(Self::count_names).unwrap_or_default();
        let mut columns: Vec<(String, Vec<f64>)> = Vec::new();
        for (row, census) in censuses.iter().enumerate() {
            for (place, (name, value)) in census.cells().into_iter().enumerate() {
                // An edit of the rules may give a later census other columns.
                let is_in_place = columns.get(place).is_some_and(|column| column.0 == name);
                let found = is_in_place
                    .then_some(place)
                    .or_else(|| columns.iter().position(|column| column.0 == name));
                let column = found.unwrap_or_else(|| {
                    columns.push((name, vec![f64::NAN; censuses.len()]));
                    columns.len() - 1
                });
                columns[column].1[row] = value.unwrap_or(f64::NAN);
            }
        }
        columns.into_iter().fold(Table::new(), |table, (name, values)| {
            let is_whole = counts.contains(&name) && values.iter().all(|value| value.is_finite());
            let whole =
                is_whole.then(|| Values::Integers(values.iter().map(|n| *n as i64).collect()));
            table.with(name, whole.unwrap_or(Values::Floats(values)))
        })
    }

    /// One of nobody, which has a world's columns without a GPU.
    pub(crate) fn blank(blueprint: &Blueprint) -> Self {
        let readout = Readout::of(blueprint);
        let counts =
            StepCounts { live: vec![0; blueprint.populations.len()], ..StepCounts::default() };
        readout.census(&counts, &vec![0; readout.census_bytes() as usize])
    }
}
