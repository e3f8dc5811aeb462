//! A sweep for Python.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arrays::of_table;
use super::gpu::{self, GpuChoice};
use super::interrupts::until_interrupted;
use super::sources::{self, Given, count_for};
use crate::disk;
use crate::error::{Error, Result};
use crate::files::Claims;
use crate::lab::Watch;
use crate::lab::sweep::{Design, Shard, Sweep, SweepPlan};
use crate::platform::Wait;
use crate::table::Table;

/// As the flags of `teem sweep`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    vary: Vec<String>,
    design_file: Option<PathBuf>,
    design_text: Option<String>,
    links: Option<PathBuf>,
    seeds: Option<String>,
    steps: String,
    metrics: Vec<String>,
    pictures: bool,
    folder: PathBuf,
    /// Whether anyone will read the folder's tables and report.
    is_kept: bool,
}

fn perform(
    source: &Given,
    request: &Request,
    gpu: &GpuChoice,
    watch: Watch<'_>,
) -> Result<(Table, Vec<String>)> {
    let Request { vary, design_file, design_text, seeds, steps, metrics, folder, .. } = request;
    let (mut claims, open_gpu) = (Claims::default(), &|| gpu::shared(gpu));
    claims.input("the source", &source.0);
    design_file.iter().for_each(|path| claims.input("the design", path));
    request.links.iter().for_each(|path| claims.input("the links", path));
    let mut source = sources::open(source, gpu)?;
    request.links.iter().try_for_each(|path| source.set_start_links(path))?;
    let design = match (design_file, design_text) {
        (Some(path), _) => Some(Design::read(path, &source)?),
        (_, Some(text)) => {
            Some(Design::parse(text, Path::new(""), &source).map_err(|e| e.at("design"))?)
        }
        _ => None,
    };
    let seeds = seeds.as_deref().map(|count| count_for("seeds", count)).transpose()?;
    if seeds == Some(0) {
        return Err(Error::input("seeds: it must be at least 1"));
    }
    let steps = count_for("steps", steps)?;
    let (shard, pictures) = (Shard::WHOLE, request.pictures);
    let plan = SweepPlan { design, vary, seeds, steps, shard, metrics, pictures, gpu: open_gpu };
    let mut sweep =
        Sweep::open(source, plan, || disk::sweep_folder(folder, shard, &mut claims)).wait()?;
    let performed = sweep.perform(sweep.pending(), open_gpu, watch, |_, _| ()).wait();
    let tally = if request.is_kept { sweep.merge()? } else { sweep.tally()? };
    performed.map(|()| (sweep.table(), [sweep.warnings, tally.cautions].concat()))
}

/// The columns of `runs.csv`, and the warnings.
#[pyfunction]
pub fn sweep(
    py: Python<'_>,
    source: Given,
    request: Request,
    gpu: GpuChoice,
) -> PyResult<(Bound<'_, PyDict>, Vec<String>)> {
    let (table, warnings) = until_interrupted(py, |watch| perform(&source, &request, &gpu, watch))?;
    Ok((of_table(py, table)?, warnings))
}
