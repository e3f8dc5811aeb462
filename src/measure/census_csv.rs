//! The census over time, as CSV.

use std::io::Write;

use crate::simulation::Census;

pub struct CensusCsv<W: Write> {
    writer: csv::Writer<W>,
    last_step: Option<u64>,
}

impl<W: Write> CensusCsv<W> {
    pub fn new(out: W) -> Self {
        Self { writer: csv::Writer::from_writer(out), last_step: None }
    }

    /// Adds a row, unless the last one was for the same step. The file can be read at any time.
    pub fn write(&mut self, census: &Census) -> std::io::Result<()> {
        let cells = cells(census);
        match self.last_step.replace(census.step) {
            Some(step) if step == census.step => return Ok(()),
            Some(_) => {}
            None => self.writer.write_record(cells.iter().map(|(name, _)| name))?,
        }
        let text =
            |(_, value): &(String, Option<f64>)| value.map_or(String::new(), |v| v.to_string());
        self.writer.write_record(cells.iter().map(text))?;
        self.writer.flush()
    }
}

/// Every figure of a census by its column name. The mean gene of nobody is `None`.
pub fn cells(census: &Census) -> Vec<(String, Option<f64>)> {
    let mut counts =
        vec![("step".to_owned(), census.step), ("population".into(), census.population.into())];
    counts.extend(
        census.species.iter().map(|s| (format!("population_{}", s.name), s.population.into())),
    );
    counts.extend(census.resources.iter().map(|&(name, count)| (name.to_owned(), count.into())));
    counts.push(("births".into(), census.births));
    counts.extend(census.deaths.iter().map(|&(cause, count)| (format!("deaths_{cause}"), count)));
    counts.push(("refused_births".into(), census.refused_births));
    counts.push(("sampled_agents".into(), census.sampled_agents));
    let mut cells: Vec<_> =
        counts.into_iter().map(|(name, count)| (name, Some(count as f64))).collect();

    // The census sums genes to about six decimals.
    let rounded = |mean: Option<f64>| mean.map(|mean| (mean * 1e6).round() / 1e6);
    for gene in census.species.iter().take(1).flat_map(|species| &species.genes) {
        cells.push((format!("mean_{}", gene.name), rounded(census.gene_mean(gene.name))));
    }
    for species in &census.species {
        let genes = species.genes.iter();
        cells.extend(
            genes.map(|gene| (format!("mean_{}_{}", gene.name, species.name), rounded(gene.mean))),
        );
    }
    cells
}
