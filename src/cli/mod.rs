//! The command line: one file per command.

mod ancestry;
mod arguments;
mod bench;
mod check;
mod completions;
mod csv_log;
mod data;
mod destinations;
mod doctor;
mod experiment;
mod interrupts;
mod logs;
mod new;
mod output;
mod play;
mod presets;
mod run;
mod screenshot;
mod show;
mod stress;
mod summary;
mod sweep;
#[cfg(test)]
mod tests;
mod tracks;
mod video;

use std::ffi::OsString;
use std::process::ExitCode;

use arguments::GpuArguments;
use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  teem                                        watch the continents, sized for this GPU
  teem play primordial/food-chain --seed 7
  teem run primordial --population 1M --steps 100 --screenshot world.png
  teem bench circles --populations 10k,100k,1M --report bench.html
  teem new mine.wgsl && teem play mine.wgsl   write a world of your own
  teem doctor                                 is teem right on this GPU?
  teem show primordial > mine.toml            then edit it, and `teem play mine.toml`";

/// Artificial-life worlds of millions of agents, simulated and drawn on the GPU
#[derive(Parser)]
#[command(name = "teem", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    gpu: GpuArguments,
}

#[derive(Subcommand)]
enum Command {
    /// Watch a world in a window
    Play(play::Arguments),
    /// Run a world without a window, and print a summary
    Run(Box<run::Arguments>),
    /// Start a world of your own, in one WGSL file
    New(new::Arguments),
    /// Explain the mistakes in a world file; needs no GPU
    Check(check::Arguments),
    /// Time a scenario over a list of populations
    Bench(bench::Arguments),
    /// Time the neighbour grid on hard distributions, and check its answers
    Stress(stress::Arguments),
    /// List the adapters and their limits, and check the engine on this GPU
    Doctor(doctor::Arguments),
    /// List the presets
    Presets(presets::Arguments),
    /// Print a scenario in full, as commented TOML that runs as it is
    Show(show::Arguments),
    /// Run a world many times, over parameter values and seeds
    Sweep(sweep::Arguments),
    /// Compare a treatment with a control, from a protocol file or a language model's design
    Experiment(experiment::Arguments),
    /// Print a completion script for a shell
    Completions(completions::Arguments),
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    execute(std::env::args_os()).into()
}

/// Returns the exit status. It is for a process that does nothing else, and has no other thread.
pub fn execute(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    quiet_mesa();
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off"))
        // Their traces hold a request's address and bytes, and so the API key.
        .filter_module("ureq::util", log::LevelFilter::Off)
        .filter_module("ureq_proto::util", log::LevelFilter::Off)
        .init();
    match dispatch(Cli::parse_from(arguments)) {
        Ok(()) => 0,
        Err(error) => {
            output::note(format_args!("error: {error}"));
            if matches!(error, Error::Input(_)) { 2 } else { 1 }
        }
    }
}

/// Outside a desktop session, Mesa's layer that picks the desktop's GPU prints a false error.
fn quiet_mesa() {
    let hints = ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"];
    if cfg!(target_os = "linux") && hints.iter().all(|name| std::env::var_os(name).is_none()) {
        // SAFETY: this is the first thing that the command does, so there is no other thread.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

fn dispatch(Cli { command, gpu }: Cli) -> Result<()> {
    let showcase = ["play", crate::worlds::SHOWCASE, "--population", "auto"];
    let command = command.unwrap_or_else(|| Command::Play(play::Arguments::parse_from(showcase)));
    // Those that only print have nothing to finish.
    if !matches!(
        command,
        Command::New(_)
            | Command::Check(_)
            | Command::Presets(_)
            | Command::Show(_)
            | Command::Completions(_)
    ) {
        output::catch_interrupts();
    }
    match command {
        Command::Play(arguments) => play::execute(&arguments, &gpu),
        Command::Run(arguments) => run::execute(&arguments, &gpu),
        Command::New(arguments) => new::execute(&arguments),
        Command::Check(arguments) => check::execute(&arguments),
        Command::Bench(arguments) => bench::execute(&arguments, &gpu),
        Command::Stress(arguments) => stress::execute(&arguments, &gpu),
        Command::Doctor(arguments) => doctor::execute(&arguments, &gpu),
        Command::Presets(arguments) => presets::execute(&arguments),
        Command::Show(arguments) => show::execute(&arguments, &gpu),
        Command::Sweep(arguments) => sweep::execute(&arguments, &gpu),
        Command::Experiment(arguments) => experiment::execute(&arguments, &gpu),
        Command::Completions(arguments) => completions::execute(&arguments, Cli::command()),
    }
}
