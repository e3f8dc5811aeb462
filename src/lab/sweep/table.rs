//! `runs.csv` and `series.csv`

use std::io;
use std::sync::Arc;

use super::grid::Grid;
use super::records::Record;
use super::{Filed, SERIES, finished};
use crate::engine::clock::STEPS_PER_SECOND;
use crate::error::Result;
use crate::lab::figures::{MEAN, Names};
use crate::lab::series::Series;
use crate::lab::{Folder, texts};
use crate::table::make_distinct;
use crate::units::push_exact;

const OWN_COLUMNS: [&str; 9] =
    ["run", "seed", "step", "population", "seconds", "status", "state_hash", "adapter", "error"];
/// The column that tells a design's row.
const ROW: &str = "row";

/// Every figure of any run. Runs with different species have different ones.
pub fn figure_names(records: &Filed<'_>) -> Arc<Names> {
    Names::union(finished(records).map(|(_, run)| &run.end.names))
}

/// The headings of [`label`].
fn label_header(grid: &Grid, names: &Names) -> Vec<String> {
    let row = grid.rows.map(|_| ROW);
    let keys = grid.axes.iter().map(|axis| match axis.key.as_str() {
        key if OWN_COLUMNS.contains(&key) || row == Some(key) || names.place(key).is_some() => {
            format!("set_{key}")
        }
        key => key.to_owned(),
    });
    ["run"].into_iter().chain(row).map(str::to_owned).chain(keys).chain(texts(["seed"])).collect()
}

/// The cells that say which run a row is about.
fn label(grid: &Grid, run: usize) -> Vec<String> {
    let numbers = [run].into_iter().chain(grid.rows.map(|_| grid.row_of(run)));
    let values = grid.values(run).map(|(_, value)| value.to_owned());
    numbers
        .map(|n| (n + 1).to_string())
        .chain(values)
        .chain([grid.seed_of(run).to_string()])
        .collect()
}

/// With the quotes that they need, and no end of line.
fn joined(cells: &[String]) -> io::Result<String> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells)?;
    let mut bytes = writer.into_inner().map_err(|refusal| refusal.into_error())?;
    bytes.pop();
    String::from_utf8(bytes).map_err(io::Error::other)
}

/// Reads each series once, and shows it to `see` as well.
pub fn write_series(
    grid: &Grid,
    names: &Names,
    records: &Filed<'_>,
    folder: &dyn Folder,
    mut see: impl FnMut(usize, &Series),
) -> Result<()> {
    let figures: Vec<_> =
        names.iter().filter(|name| *name != "step" && !name.ends_with(MEAN)).collect();
    let mut header = [label_header(grid, names), texts(["step", "seconds"])].concat();
    header.extend(figures.iter().map(|&name| name.to_owned()));
    make_distinct(&mut header);
    folder.write(SERIES, &mut |out| {
        writeln!(out, "{}", joined(&header)?)?;
        let mut text = String::new();
        for (run, finished) in finished(records) {
            let series = finished.series(folder).map_err(io::Error::other)?;
            see(run, &series);
            let columns: Vec<_> = figures.iter().map(|name| series.names.place(name)).collect();
            let label = joined(&label(grid, run))?;
            text.clear();
            for (sample, step) in series.steps.iter().enumerate() {
                text.extend([&label, ",", &step.to_string(), ","]);
                push_exact(&mut text, *step as f64 / STEPS_PER_SECOND);
                let row = series.row(sample);
                for value in columns.iter().map(|column| row.get((*column)?)) {
                    text.push(',');
                    if let Some(value) = value.filter(|value| value.is_finite()) {
                        push_exact(&mut text, *value);
                    }
                }
                text.push('\n');
            }
            out.write_all(text.as_bytes())?;
        }
        Ok(())
    })
}

fn header(grid: &Grid, names: &Names) -> Vec<String> {
    let mut header = [label_header(grid, names), texts(["status", "state_hash"])].concat();
    header.extend(names.iter().map(str::to_owned));
    header.extend(texts(["adapter", "error"]));
    header
}

/// The cells of the columns that hold text: the status, the state hash, the adapter and the error.
fn words(Record { adapter, ending, .. }: &Record) -> [String; 4] {
    match ending {
        Ok(run) => ["ok", &format!("{:016x}", run.state_hash), adapter, ""].map(str::to_owned),
        Err(error) => ["failed", "", adapter, error].map(str::to_owned),
    }
}

/// Those of `runs.csv`, after its header.
pub fn rows(grid: &Grid, names: &Names, records: &Filed<'_>) -> impl Iterator<Item = Vec<String>> {
    [header(grid, names)].into_iter().chain(records.iter().map(move |(run, record)| {
        let (mut row, [status, state_hash, adapter, error]) = (label(grid, *run), words(record));
        row.extend([status, state_hash]);
        let cell = |name| record.ending.as_ref().map_or(String::new(), |run| run.end.cell(name));
        row.extend(names.iter().map(cell).chain([adapter, error]));
        row
    }))
}

/// The same as columns. The seeds stay text, since they may need all 64 bits.
#[cfg(feature = "python")]
pub fn columns(
    grid: &Grid,
    source: &crate::simulation::Source,
    records: &Filed<'_>,
) -> crate::table::Table {
    use crate::scenario::Kind;
    use crate::table::{Table, Values};

    let names = figure_names(records);
    let mut header = header(grid, &names);
    make_distinct(&mut header);
    let labels: Vec<_> = records.iter().map(|(run, _)| label(grid, *run)).collect();
    let kinds = grid.axes.iter().map(|axis| super::axis::kind_of(source, &axis.key).ok().flatten());
    // The run, any row and a population are counts, which have no kind.
    let kinds = [None].into_iter().chain(grid.rows.map(|_| None)).chain(kinds);
    let labelled = kinds.chain([Some(&Kind::File)]).enumerate().map(|(place, kind)| {
        let cells = labels.iter().map(|label| label[place].clone());
        let numbers = match kind {
            Some(Kind::Float { .. }) => {
                cells.clone().map(|c| c.parse().ok()).collect::<Option<_>>().map(Values::Floats)
            }
            None | Some(Kind::Integer { .. }) => {
                cells.clone().map(|c| c.parse().ok()).collect::<Option<_>>().map(Values::Integers)
            }
            _ => None,
        };
        numbers.unwrap_or_else(|| Values::Texts(cells.collect()))
    });
    let [status, state_hash, adapter, error] = [0, 1, 2, 3].map(|place| {
        Values::Texts(records.iter().map(|(_, record)| words(record)[place].clone()).collect())
    });
    let figures = names.iter().map(|name| {
        let value = |record: &Record| record.ending.as_ref().ok()?.end.get(name);
        Values::Floats(records.iter().map(|(_, own)| value(own).unwrap_or(f64::NAN)).collect())
    });
    let all = labelled.chain([status, state_hash]).chain(figures).chain([adapter, error]);
    Table { columns: header.into_iter().zip(all).collect() }
}
