//! `teem doctor`

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::arguments::GpuArguments;
use super::output;
use crate::error::Result;
use crate::files::{self, Claims};
use crate::lab::Folder;
use crate::measure::doctor::{self, Diagnosis};
use crate::measure::html::Page;
use crate::measure::survey::Survey;
use crate::platform::Wait;

const EXAMPLES: &str = "\
Examples:
  teem doctor
  teem doctor --full results";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Write every assembled shader into this folder
    #[arg(long, value_name = "DIR")]
    dump_shaders: Option<PathBuf>,
    /// Check every world, also run stress and bench, and leave the results in this folder
    #[arg(long, value_name = "DIR")]
    full: Option<PathBuf>,
    /// Print the report as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn execute(arguments: &Arguments, gpu_arguments: &GpuArguments) -> Result<()> {
    arguments
        .dump_shaders
        .iter()
        .chain(&arguments.full)
        .try_for_each(|folder| files::make_folder(folder))?;
    let mut claims = Claims::default();
    arguments.dump_shaders.iter().try_for_each(|folder| claims.work_in(folder, "shaders"))?;
    arguments.full.iter().try_for_each(|folder| claims.work_in(folder, "doctor"))?;
    let gpu = gpu_arguments.open()?;
    // Before the checks, since a driver that crashes on a shader is when they are wanted most.
    if let Some(folder) = &arguments.dump_shaders {
        let shaders = doctor::shader_files(gpu.config)?;
        shaders.iter().try_for_each(|(name, text)| folder.write_text(name, text))?;
        output::note(format_args!("wrote {} shaders to {}", shaders.len(), folder.display()));
    }
    let spinner =
        || output::progress_bar(0).with_style(indicatif::ProgressStyle::default_spinner());
    let bar = spinner();
    let diagnosis =
        Diagnosis::take(&gpu_arguments.options(), &gpu, arguments.full.is_some(), |check| {
            bar.set_message(format!("checking {check}"));
            output::flow()
        })
        .wait()?;
    bar.finish_and_clear();
    // The terminal may be gone, which must not cost the files.
    let printed = if arguments.json {
        output::print_results(json!(diagnosis))
    } else {
        output::print(diagnosis.text())
    };

    if let Some(folder) = &arguments.full {
        files::write_whole(&folder.join("doctor.txt"), |out| {
            writeln!(out, "{}", diagnosis.text())
        })?;
        save_json(folder, "doctor", json!(diagnosis))?;
        let bar = spinner();
        let progress = &|work: &str| {
            bar.set_message(work.to_owned());
            output::flow()
        };
        let report = &mut |name: &str, figures, page: Page| {
            save_json(folder, name, figures)?;
            page.save(&folder.join(format!("{name}.html")))
        };
        let surveyed = Survey { gpu: &gpu, takes_all_worlds: true, progress, report }.take().wait();
        bar.finish_and_clear();
        let results = if output::interrupted() { "results so far" } else { "results" };
        output::note(format_args!("the {results} are in {}", folder.display()));
        surveyed?;
    }
    printed.and(diagnosis.verdict())
}

fn save_json(folder: &Path, name: &str, results: Value) -> Result<()> {
    let value = output::stamped(results);
    files::write_whole(&folder.join(format!("{name}.json")), |out| writeln!(out, "{value:#}"))
}
