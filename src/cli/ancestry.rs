//! `teem run --lineage`, `--families`, `--births` and `--deaths`

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::csv_log::CsvLog;
use super::destinations::Destinations;
use crate::error::{Error, Result};
use crate::files::{Format, Log};
use crate::measure::lineage::{self, BirthColumns, FamilyRows};
use crate::platform::Wait;
use crate::scenario::Scenario;
use crate::simulation::{Census, LogEnd, OpenFamily, Simulation, Snapshot};

/// Where each log goes, by the word that snapshots know it by.
pub type AncestryPaths = Vec<(&'static str, PathBuf)>;

#[derive(clap::Args)]
pub struct AncestryArguments {
    /// Write the family tree of the living at the end, in the ALife Data Standard or as Newick
    #[arg(long, value_name = "F.csv|F.nwk")]
    pub lineage: Vec<PathBuf>,
    /// Write the largest families and their gene means, at each census
    #[arg(long, value_name = "F.csv")]
    families: Option<PathBuf>,
    /// Write a row for every birth, with its parents and genes
    #[arg(long, value_name = "F.csv")]
    births: Option<PathBuf>,
    /// Write a row for every death, with its cause
    #[arg(long, value_name = "F.csv")]
    deaths: Option<PathBuf>,
}

impl AncestryArguments {
    pub fn claim(
        &self,
        destinations: &mut Destinations,
        scenario: &Scenario,
    ) -> Result<AncestryPaths> {
        if self.needs_tree() || self.births.is_some() || self.deaths.is_some() {
            scenario.blueprint()?.agents().check_present()?;
        }
        self.lineage.iter().try_for_each(|path| destinations.state(path, Format::TREE, None))?;
        let mut paths = Vec::new();
        for (kind, path) in
            [("families", &self.families), ("births", &self.births), ("deaths", &self.deaths)]
        {
            paths.extend(destinations.log(path.as_ref(), Format::CSV)?.map(|path| (kind, path)));
        }
        Ok(paths)
    }

    pub fn needs_tree(&self) -> bool {
        !self.lineage.is_empty() || self.families.is_some()
    }

    pub fn needs_census(&self) -> bool {
        self.families.is_some()
    }

    /// Before any of the run's events has happened.
    pub fn observe(&self, simulation: &mut Simulation) -> Result<()> {
        if self.needs_tree() {
            simulation.track_lineage()?;
        }
        if self.births.is_some() || self.deaths.is_some() {
            simulation.log_births_and_deaths().wait()?;
        }
        Ok(())
    }
}

pub fn save_lineage(simulation: &mut Simulation, path: &Path) -> Result<()> {
    if simulation.ancestry().is_none() {
        return Err(Error::failed(
            "the family tree was lost when an edit of the rules left no room for it",
        ));
    }
    simulation.save_lineage(path)
}

pub struct AncestryLogs {
    tables: BTreeMap<&'static str, CsvLog>,
    families: FamilyRows,
    every: u64,
    /// The step of the families' last rows.
    written: Option<u64>,
    birth_columns: BirthColumns,
}

impl AncestryLogs {
    /// A run from a snapshot continues the files that it remembers.
    pub fn open(
        paths: &AncestryPaths,
        every: u64,
        resumed: Option<&Snapshot>,
        simulation: &mut Simulation,
    ) -> Result<Self> {
        let (census, traits) = (simulation.census()?, simulation.traits());
        // All are opened before any is cut, since opening may be refused.
        let open = |(kind, path): &(_, PathBuf)| Ok((*kind, Log::open(path)?));
        let files: Vec<_> = paths.iter().map(open).collect::<Result<_>>()?;
        let start = |(kind, log): (&'static str, _)| {
            let has_species = !traits.species_names().is_empty();
            let columns =
                BirthColumns { has_species, has_second_parent: traits.has_second_parent() };
            let header = match kind {
                "families" => FamilyRows::header(&census),
                "births" => columns.header(&traits.gene_names()),
                _ => lineage::DEATHS_HEADER.to_owned(),
            };
            Ok((kind, CsvLog::start(log, header, resumed.map(|saved| saved.log_ends.get(kind)))?))
        };
        let tables: BTreeMap<_, _> = files.into_iter().map(start).collect::<Result<_>>()?;
        let end = tables.get("families").map(|table| &table.end);
        let continued = resumed.filter(|saved| saved.log_ends.get("families") == end);
        let open = continued.map(|saved| saved.open_families.clone()).unwrap_or_default();
        let written = end.and_then(|(_, row)| row.split(',').next()?.parse().ok());
        let births_header = tables.get("births").map_or("", |table| &table.header);
        let has = |name| births_header.split(',').any(|column| column == name);
        let birth_columns =
            BirthColumns { has_species: has("species"), has_second_parent: has("second_parent") };
        let mut logs =
            Self { tables, families: FamilyRows { open }, every, written, birth_columns };
        logs.census(&census, continued.is_none()).map(|()| logs)
    }

    /// One at either end of the run gets rows, whatever its step.
    pub fn census(&mut self, census: &Census, is_end: bool) -> Result<()> {
        let Some(table) = self.tables.get_mut("families") else { return Ok(()) };
        if (is_end || census.step.is_multiple_of(self.every)) && self.written != Some(census.step) {
            self.written = Some(census.step);
            return table.write(&FamilyRows::header(census), self.families.rows(census));
        }
        self.families.see(census);
        Ok(())
    }

    /// Writes the births and deaths so far.
    pub fn write_logs(&mut self, simulation: &mut Simulation) -> Result<()> {
        let Some(records) = simulation.take_records() else { return Ok(()) };
        let deaths = self.tables.get_mut("deaths").map_or(Ok(()), |table| {
            table.write(lineage::DEATHS_HEADER, records.deaths.iter().map(lineage::death_row))
        });
        if let Some(table) = self.tables.get_mut("births") {
            for births in records.births.chunk_by(|a, b| a.gene_names == b.gene_names) {
                let header = self.birth_columns.header(&births[0].gene_names);
                let rows = births.iter().map(|birth| self.birth_columns.row(birth));
                table.write(&header, rows)?;
            }
        }
        deaths
    }

    pub fn sync(&self) -> Result<()> {
        self.tables.values().try_for_each(CsvLog::sync)
    }

    /// For a snapshot to remember.
    pub fn ends(&self) -> (BTreeMap<String, LogEnd>, BTreeSet<OpenFamily>) {
        let ends = self.tables.iter().map(|(kind, table)| ((*kind).to_owned(), table.end.clone()));
        (ends.collect(), self.families.open.clone())
    }
}
