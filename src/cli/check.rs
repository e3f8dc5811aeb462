//! `teem check`

use std::path::PathBuf;

use super::output;
use crate::engine::measures::Statistic;
use crate::error::Result;
use crate::simulation::Source;
use crate::units::grouped;

const EXAMPLES: &str = "\
Examples:
  teem check mine.wgsl";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A .wgsl world file, or a scenario or snapshot
    file: PathBuf,
}

pub fn execute(Arguments { file }: &Arguments) -> Result<()> {
    let source = Source::open(file)?;
    let (scenario, blueprint) = (source.scenario(), source.scenario().blueprint()?);
    source
        .check_maps()
        .and_then(|()| source.check_events())
        .map_err(|error| error.at(file.display()))?;
    output::warn(scenario.warnings());
    let agents = &blueprint.populations[blueprint.counted()];
    let fields = agents.listed_scalars().into_iter().map(|(_, scalar)| &*scalar.name);
    let columns = |are_global: bool| {
        let columns =
            blueprint.measures.columns.iter().filter(|it| it.statistic != Statistic::Unlisted);
        columns
            .filter(move |it| (it.statistic == Statistic::Global) == are_global)
            .map(|it| &*it.name)
    };
    let lists: [(&str, Vec<&str>); _] = [
        ("parameters", scenario.settings().map(|(parameter, _)| &*parameter.key).collect()),
        ("fields", fields.collect()),
        ("globals", columns(true).collect()),
        ("measures", columns(false).chain(blueprint.cell_census.names()).collect()),
    ];
    let (founders, capacity) = (grouped(agents.founders), grouped(agents.capacity));
    let room = match agents.grows {
        _ if blueprint.agents().is_absent => "cells and no agents".to_owned(),
        _ if blueprint.interaction.compaction.culls() => "and is culled to its cap".to_owned(),
        true => "and its room grows as needed".to_owned(),
        false => format!("and has room for {capacity}"),
    };
    output::print(format_args!("{} is fine: it starts with {founders} {room}", file.display()))?;
    for (heading, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
        let more = names
            .len()
            .checked_sub(24)
            .filter(|more| *more > 0)
            .map(|more| format!(" and {more} more"));
        output::print(format_args!(
            "  {heading:<12}{}{}",
            names[..names.len().min(24)].join(", "),
            more.unwrap_or_default()
        ))?;
    }
    Ok(())
}
