//! `runs.csv`

use super::Sweep;
use super::store::{Ending, Record};
use crate::lab::{Figures, texts};

/// Every figure of any run. Runs with different species have different ones.
pub fn figure_names(records: &[(usize, Record)]) -> Vec<&str> {
    let mut names = Vec::new();
    for (_, record) in records {
        let Ending::Ok { census, .. } = &record.ending else { continue };
        // A new name goes after the one that comes before it in its own run.
        let mut next = 0;
        for name in census.names() {
            let known = names.iter().position(|known| *known == name);
            if known.is_none() {
                names.insert(next, name);
            }
            next = known.unwrap_or(next) + 1;
        }
    }
    names
}

pub fn rows(sweep: &Sweep, records: &[(usize, Record)]) -> impl Iterator<Item = Vec<String>> {
    let names = figure_names(records);
    let mut header = texts(["run"]);
    header.extend(sweep.axes.iter().map(|axis| match axis.key.as_str() {
        key if key == "population" || names.contains(&key) => format!("set_{key}"),
        key => key.to_owned(),
    }));
    header.extend(texts(["seed", "status", "state_hash"]));
    header.extend(names.iter().map(|&name| name.to_owned()));
    header.extend(texts(["adapter", "error"]));

    let nothing = Figures::default();
    [header].into_iter().chain(records.iter().map(move |(run, record)| {
        let (status, state_hash, census, error) = match &record.ending {
            Ending::Ok { state_hash, census, .. } => ("ok", &**state_hash, census, ""),
            Ending::Failed { error } => ("failed", "", &nothing, &**error),
        };
        let mut row = vec![(run + 1).to_string()];
        row.extend(sweep.settings(*run).map(|(_, value)| value.to_owned()));
        row.extend(texts([&sweep.seed_of(*run).to_string(), status, state_hash]));
        row.extend(names.iter().map(|name| census.cell(name)));
        row.extend(texts([&record.adapter, error]));
        row
    }))
}
