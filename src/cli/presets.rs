//! `teem presets`

use serde_json::json;

use super::output;
use crate::error::Result;
use crate::scenario::Scenario;

const EXAMPLES: &str = "\
Examples:
  teem presets --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Print an array of {name, world, description}
    #[arg(long)]
    json: bool,
}

pub fn execute(arguments: &Arguments) -> Result<()> {
    let presets: Vec<_> = Scenario::preset_names().map(Scenario::preset).collect::<Result<_>>()?;
    if arguments.json {
        let entry = |p: &Scenario| json!({ "name": p.preset, "world": p.world(), "description": p.description });
        return output::print_json(&presets.iter().map(entry).collect());
    }
    let width = Scenario::preset_names().map(str::len).max().unwrap_or(0);
    presets
        .iter()
        .try_for_each(|p| output::print(format_args!("{:width$}  {}", p.preset, p.description)))
}
