//! `teem new`

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use super::output;
use crate::error::{Error, Result};
use crate::gpu::shader_file;
use crate::scenario::Scenario;
use crate::worlds::{Model, WORLDS};

const EXAMPLES: &str = "\
Examples:
  teem new mine.wgsl
  teem new foxes.wgsl --from wolf-sheep";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The file to write; one that exists is never replaced
    #[arg(value_name = "F.wgsl")]
    file: PathBuf,
    /// Copy this built-in world, in place of the commented starter
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
}

/// The built-in world files, and the presets that have rules of their own.
pub fn gallery() -> impl Iterator<Item = &'static str> + Clone {
    let files = WORLDS.iter().filter(|world| world.text().is_some());
    files.flat_map(|it| [it.name].into_iter().chain(it.variants.iter().map(|(name, _)| *name)))
}

fn text_of(name: &str) -> Result<String> {
    let names = gallery();
    let known = gallery().find(|known| known.eq_ignore_ascii_case(name.trim()));
    match known.map(Scenario::preset).transpose()?.map(|preset| preset.model) {
        Some(Model::File(file)) => Ok(file.text().to_owned()),
        _ if WORLDS.iter().any(|world| world.name == name) => Err(Error::input(format!(
            "{name} is written in Rust; the world files are {}",
            names.collect::<Vec<_>>().join(", ")
        ))),
        _ => Err(Error::unknown("world file", name, names)),
    }
}

pub fn execute(Arguments { file, from }: &Arguments) -> Result<()> {
    let text = match from {
        Some(name) => text_of(name)?,
        None => shader_file("world_file/starter")?.1.to_owned(),
    };
    let path = match file.extension() {
        _ if file == "-" => return output::print(text.trim_end()),
        None => file.with_extension("wgsl"),
        Some(ending) if ending.eq_ignore_ascii_case("wgsl") => file.clone(),
        Some(_) => {
            return Err(Error::input(format!(
                "{}: a world file's name ends in .wgsl",
                file.display()
            )));
        }
    };
    let shown = path.display();
    let mut out = std::fs::File::create_new(&path).map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => {
            Error::input(format!("{shown} exists already; choose another name"))
        }
        _ => Error::input(format!("cannot write {shown}: {cause}")),
    })?;
    out.write_all(text.as_bytes()).map_err(Error::file(&path))?;
    output::print(format_args!(
        "Wrote {shown}. Watch it with `teem play {shown}`, and edit it while it runs."
    ))
}
