//! `teem completions`

use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use super::output;
use crate::error::Result;
use crate::scenario::Scenario;

const EXAMPLES: &str = "\
Examples:
  teem completions bash > ~/.local/share/bash-completion/completions/teem
  teem completions fish > ~/.config/fish/completions/teem.fish
  teem completions zsh > ~/.zfunc/_teem";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The shell that will read it
    shell: Shell,
}

pub fn execute(&Arguments { shell }: &Arguments, mut teem: clap::Command) -> Result<()> {
    // Only bash falls back on file names when none of a list fits.
    if shell == Shell::Bash {
        let with_presets = |argument: clap::Arg| match argument.get_id().as_str() {
            "scenario" => {
                argument.value_parser(PossibleValuesParser::new(Scenario::preset_names()))
            }
            _ => argument,
        };
        teem = teem.mut_subcommands(|command| command.mut_args(with_presets));
    }
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut teem, "teem", &mut script);
    output::print(String::from_utf8_lossy(&script).trim_end())
}
