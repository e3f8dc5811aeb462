//! `teem completions`

use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use super::output;
use crate::error::Result;
use crate::scenario::Scenario;
use crate::worlds::WORLDS;

const EXAMPLES: &str = "\
Examples:
  source <(teem completions bash)      in ~/.bashrc
  source <(teem completions zsh)       in ~/.zshrc, after compinit
  teem completions fish | source       in ~/.config/fish/config.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The shell that will read it
    shell: Shell,
}

pub fn execute(&Arguments { shell }: &Arguments, teem: clap::Command) -> Result<()> {
    let presets: Vec<_> = Scenario::preset_names().collect();
    let protocols: Vec<_> =
        WORLDS.iter().flat_map(|w| w.protocols).map(|(name, _)| *name).collect();
    let mut keys = Vec::new();
    for world in WORLDS {
        keys.extend(Scenario::preset(world.name)?.settings().map(|(p, _)| p.key.clone()));
    }
    keys.sort();
    keys.dedup();
    // A list would hide file names in the other shells.
    let mixes_files = matches!(shell, Shell::Bash | Shell::Zsh);
    let suggest = |argument: clap::Arg| {
        let values = match argument.get_id().as_str() {
            "scenario" if mixes_files => PossibleValuesParser::new(&presets),
            "protocol" if mixes_files => PossibleValuesParser::new(&protocols),
            "settings" | "vary" => PossibleValuesParser::new(&keys),
            "from" => PossibleValuesParser::new(super::new::gallery()),
            "backend" => PossibleValuesParser::new(["vulkan", "metal", "dx12"]),
            _ => return argument,
        };
        argument.value_parser(values)
    };
    let mut teem = teem.mut_args(suggest).mut_subcommands(|command| command.mut_args(suggest));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut teem, "teem", &mut script);

    let mut script = String::from_utf8_lossy(&script).into_owned();
    let (presets, protocols) = (presets.join(" "), protocols.join(" "));
    if shell == Shell::Zsh {
        for names in [presets, protocols] {
            script = script.replace(&format!("({names})"), &format!("{{_files; compadd {names}}}"));
        }
    } else if shell == Shell::Fish {
        let takes_scenario =
            |c: &&clap::Command| c.get_positionals().any(|a| a.get_id() == "scenario");
        for command in teem.get_subcommands().filter(takes_scenario).map(clap::Command::get_name) {
            script += &format!(
                "complete -c teem -n '__fish_seen_subcommand_from {command}' -a '{presets}'\n"
            );
        }
    }
    output::print(script.trim_end())
}
