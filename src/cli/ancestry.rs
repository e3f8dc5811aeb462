//! `teem run --lineage`, `--families`, `--births` and `--deaths`

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use super::output;
use crate::error::{Error, Result};
use crate::files::{Claims, Log};
use crate::measure::Verdict;
use crate::measure::lineage::{self, FamilyRows};
use crate::simulation::{Census, LogEnd, Simulation};

#[derive(clap::Args)]
pub struct AncestryArguments {
    /// Write the family tree of the living at the end, in the ALife Data Standard or as Newick
    #[arg(long, value_name = "F.csv|F.nwk")]
    lineage: Vec<PathBuf>,
    /// Write the largest families and their gene means, at each census
    #[arg(long, value_name = "F.csv")]
    families: Option<PathBuf>,
    /// Write a row for every birth, with its parent and genes
    #[arg(long, value_name = "F.csv")]
    births: Option<PathBuf>,
    /// Write a row for every death, with its cause
    #[arg(long, value_name = "F.csv")]
    deaths: Option<PathBuf>,
}

impl AncestryArguments {
    pub fn claim(&self, claims: &mut Claims) -> Result<()> {
        let logs = [&self.families, &self.births, &self.deaths].into_iter().flatten();
        self.lineage.iter().chain(logs).try_for_each(|path| claims.output(path))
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
            simulation.log_births_and_deaths()?;
        }
        Ok(())
    }

    /// With `ends`, the run is from a snapshot, and continues the files that it remembers.
    pub fn open(
        &self,
        simulation: &mut Simulation,
        every: u64,
        ends: Option<&BTreeMap<String, LogEnd>>,
    ) -> Result<AncestryLogs> {
        let traits = simulation.blueprint.ancestry().traits;
        let mut rows = FamilyRows::new(&traits);
        let files = [
            ("families", &self.families, rows.header()),
            ("births", &self.births, lineage::births_header(&traits)),
            ("deaths", &self.deaths, lineage::DEATHS_HEADER.to_owned()),
        ];
        // All are opened before any is cut, since opening may be refused.
        let open = |(kind, path, header): (_, &Option<PathBuf>, _)| {
            path.as_ref().map(|path| Ok((kind, Log::open(path)?, header)))
        };
        let files: Vec<_> = files.into_iter().filter_map(open).collect::<Result<_>>()?;
        let start = |(kind, log, header): (&'static str, _, _)| {
            Ok((kind, Table::start(log, header, ends.map(|ends| ends.get(kind)))?))
        };
        let tables: BTreeMap<_, _> = files.into_iter().map(start).collect::<Result<_>>()?;
        let census = simulation.census()?;
        rows.see(&census);
        let last_row = tables.get("families").map(|table| &table.end.1);
        let written = last_row.and_then(|row| row.split(',').next()?.parse().ok());
        let has_species = !traits.species_names().is_empty();
        let mut logs = AncestryLogs { tables, rows, every, written, has_species };
        logs.census(&census, written.is_none()).map(|()| logs)
    }

    pub fn save_lineage(&self, simulation: &mut Simulation) -> Result<()> {
        if self.lineage.is_empty() {
            return Ok(());
        }
        let lost = || {
            Error::failed("the family tree was lost when an edit of the rules left no room for it")
        };
        let (tree, traits) =
            (simulation.tree()?.ok_or_else(lost)?, simulation.blueprint.ancestry().traits);
        self.lineage.iter().try_for_each(|path| lineage::save(&tree, traits.species_names(), path))
    }
}

struct Table {
    out: BufWriter<Log>,
    end: LogEnd,
}

impl Table {
    fn start(mut log: Log, header: String, resumed: Option<Option<&LogEnd>>) -> Result<Self> {
        let mut end = LogEnd::default();
        let verdict = match resumed.filter(|_| !log.is_empty()) {
            None => Verdict::Continues(0),
            Some(Some(known)) if log.has_line_before(known.0, &known.1) => {
                end = known.clone();
                Verdict::Continues(known.0)
            }
            Some(_) => Verdict::Foreign("the snapshot does not know it"),
        };
        output::warn(verdict.apply(&mut log)?);
        let mut table = Self { out: BufWriter::new(log), end };
        table.write((!verdict.keeps_any()).then_some(header)).map(|()| table)
    }

    fn write(&mut self, rows: impl IntoIterator<Item = String>) -> Result<()> {
        let written = rows.into_iter().try_for_each(|row| {
            writeln!(self.out, "{row}")?;
            self.end = (self.end.0 + row.len() as u64 + 1, row);
            Ok(())
        });
        written.and_then(|()| self.out.flush()).map_err(Error::file(self.out.get_ref().path()))
    }
}

pub struct AncestryLogs {
    tables: BTreeMap<&'static str, Table>,
    rows: FamilyRows,
    every: u64,
    /// The step of the families' last rows.
    written: Option<u64>,
    has_species: bool,
}

impl AncestryLogs {
    /// One at either end of the run gets rows, whatever its step.
    pub fn census(&mut self, census: &Census, is_end: bool) -> Result<()> {
        let Some(table) = self.tables.get_mut("families") else { return Ok(()) };
        if (is_end || census.step.is_multiple_of(self.every)) && self.written != Some(census.step) {
            self.written = Some(census.step);
            return table.write(self.rows.rows(census));
        }
        self.rows.see(census);
        Ok(())
    }

    /// Writes the births and deaths so far.
    pub fn write_logs(&mut self, simulation: &mut Simulation) -> Result<()> {
        let Some(records) = simulation.take_records() else { return Ok(()) };
        let births = records.births.iter().map(|birth| lineage::birth_row(birth, self.has_species));
        self.tables.get_mut("births").map_or(Ok(()), |table| table.write(births))?;
        let deaths = records.deaths.iter().map(lineage::death_row);
        self.tables.get_mut("deaths").map_or(Ok(()), |table| table.write(deaths))
    }

    /// For a snapshot to remember.
    pub fn ends(&self) -> BTreeMap<String, LogEnd> {
        self.tables.iter().map(|(kind, table)| ((*kind).to_owned(), table.end.clone())).collect()
    }
}
