//! An [`Ensemble`] for Python, whose figures come as arrays with a first axis for the replicate.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arrays::{GivenLinks, NumpyColumn, table_from};
use super::gpu::{self, ForkSafe, GpuChoice};
use super::interrupts::until_interrupted;
use super::simulation::Handle;
use super::sources::{self, Given, count_for};
use crate::engine::random::fresh_seed;
use crate::error::{Error, Result};
use crate::lab::{Figures, Names, Sample, Sampler, Watch};
use crate::platform::Wait;
use crate::scenario::{Kind, Scenario};
use crate::simulation::{Census, Ensemble, Origin, Origins, Source};
use crate::units::grouped;

/// Each has a scenario of its own on the host.
const MAX_REPLICATES: u64 = 100_000;

/// How deep a value's lists are nested, and the text of each item of the outermost. What is no list
/// is one item.
type Setting = (usize, Vec<String>);

enum Spread {
    /// For all the replicates.
    One(String),
    Each(Vec<String>),
}

impl Spread {
    /// A list has a value for each replicate, unless the parameter is itself such a list.
    fn of(scenario: &Scenario, key: &str, (depth, mut items): Setting) -> Self {
        let key = key.trim().to_lowercase();
        let parameter = scenario.settings().find(|(parameter, _)| parameter.key == key);
        let (mut kind, mut own_depth) = (parameter.map(|(parameter, _)| &parameter.kind), 0);
        while let Some(Kind::Array(item, _)) = kind {
            (kind, own_depth) = (Some(&**item), own_depth + 1);
        }
        match depth {
            0 => Self::One(items.pop().unwrap_or_default()),
            _ if depth <= own_depth => Self::One(format!("[{}]", items.join(", "))),
            _ => Self::Each(items),
        }
    }
}

/// How many replicates there are. A list of one value stands for all, as in NumPy.
fn count_of(lists: &[(String, Vec<String>)], seeds: Option<u64>) -> Result<usize> {
    let lengths = lists.iter().map(|(key, values)| (key.as_str(), values.len() as u64));
    let mut lengths = seeds.map(|n| ("seeds", n)).into_iter().chain(lengths.filter(|l| l.1 != 1));
    let (first, count) = lengths.next().unwrap_or(("", 1));
    if let Some((other, length)) = lengths.find(|(_, length)| *length != count) {
        return Err(Error::input(format!(
            "{first} is for {count} replicates, and {other} for {length}; give as many of each"
        )));
    }
    if !(1..=MAX_REPLICATES).contains(&count) {
        let (count, most) = (grouped(count), grouped(MAX_REPLICATES));
        return Err(Error::input(format!(
            "{first} is for {count} replicates; an ensemble has from 1 to {most}"
        )));
    }
    Ok(count as usize)
}

/// Unless a list gives the seeds, they count up from the source's.
fn each_origin(
    source: &Source,
    mut origins: Origins,
    lists: &[(String, Vec<String>)],
    count: usize,
) -> Result<Vec<Origin>> {
    let first_seed = source.scenario().seed.unwrap_or_else(fresh_seed);
    let origin = |replicate: usize| {
        let seed = first_seed.wrapping_add(replicate as u64).to_string();
        let own = lists.iter().map(|(key, values)| (&**key, &*values[replicate % values.len()]));
        let origin = origins.with([("seed", seed.as_str())].into_iter().chain(own));
        origin.map_err(|error| error.at(format_args!("replicate {replicate}")))
    };
    (0..count).map(origin).collect()
}

#[pyclass(module = "teem._native")]
pub struct EnsembleHandle {
    ensemble: ForkSafe<Ensemble>,
    gpu: GpuChoice,
    /// The first replicate's, at the start.
    scenario: Scenario,
    /// Its columns, for when all have failed.
    names: Arc<Names>,
    sampler: Sampler,
    /// Kept here, since an interrupt can come before Python has stored a call's result.
    last_record: Series,
}

/// For each replicate its censuses, and whether it has failed.
type Series = Vec<(Vec<Sample>, bool)>;

impl EnsembleHandle {
    fn live(&mut self) -> Result<&mut Ensemble> {
        self.ensemble.live()
    }

    /// The censuses are those up to any error.
    fn observe(&mut self, steps: u64, every: u64, watch: Watch<'_>) -> (Series, Result<()>) {
        let Self { ensemble, sampler, .. } = self;
        let mut samples = Vec::from_iter((0..ensemble.len()).map(|_| Vec::new()));
        let see = |replicate: usize, census| samples[replicate].push(sampler.sample(&census));
        let ended = (ensemble.live())
            .and_then(|live| live.observe(steps, every, see, watch).wait().map(drop));
        let is_cut = |replicate| ended.is_err() || ensemble.error(replicate).is_some();
        let series = samples.into_iter().zip((0..).map(is_cut)).collect();
        (series, ended)
    }

    /// Each column by replicate and census. One that has failed goes on as NaN, and one that its
    /// rules have stopped stays as it ended.
    fn arrays<'py>(&self, py: Python<'py>, series: &Series) -> PyResult<Bound<'py, PyDict>> {
        let all = series.iter().flat_map(|(samples, _)| samples).map(|it| &it.layout.census);
        let names =
            if all.clone().next().is_some() { Names::union(all) } else { self.names.clone() };
        let rows = series.iter().map(|(samples, _)| samples.len()).max().unwrap_or(0).max(1);
        let mut columns = vec![vec![f64::NAN; series.len() * rows]; names.iter().len()];
        for (replicate, (samples, has_failed)) in series.iter().enumerate() {
            let held = samples.last().filter(|_| !has_failed).into_iter().cycle();
            for (cell, sample) in (replicate * rows..).zip(samples.iter().chain(held).take(rows)) {
                let own = &sample.layout.census;
                for (place, (name, value)) in own.iter().zip(&sample.values).enumerate() {
                    let place =
                        if Arc::ptr_eq(own, &names) { Some(place) } else { names.place(name) };
                    place.into_iter().for_each(|place| columns[place][cell] = *value);
                }
            }
        }
        let arrays = PyDict::new(py);
        for (name, values) in names.iter().zip(columns) {
            arrays.set_item(name, values.into_pyarray(py).reshape([series.len(), rows])?)?;
        }
        Ok(arrays)
    }
}

#[pymethods]
impl EnsembleHandle {
    #[new]
    fn new(
        py: Python<'_>,
        source: Given,
        settings: Vec<(String, Setting)>,
        seeds: Option<String>,
        founders: Option<Vec<(String, NumpyColumn<'_>)>>,
        links: Option<GivenLinks<'_>>,
        gpu: GpuChoice,
    ) -> Result<Self> {
        let (founders, links) =
            (founders.map(table_from), links.map(GivenLinks::read).transpose()?);
        py.detach(|| {
            let mut source = sources::open(&source, &gpu)?;
            let (mut shared, mut lists) = (Vec::new(), Vec::new());
            for (key, setting) in settings {
                match Spread::of(source.scenario(), &key, setting) {
                    Spread::One(value) => shared.push((key, value)),
                    Spread::Each(values) => lists.push((key, values)),
                }
            }
            sources::set(&mut source, &shared, &gpu)?;
            let seeds = seeds.map(|count| count_for("seeds", &count));
            let count = count_of(&lists, seeds.transpose()?)?;
            let origins =
                founders.into_iter().try_fold(Origins::new(&source)?, Origins::with_founders);
            let origins = links.into_iter().try_fold(origins?, Origins::with_links);
            let origins = each_origin(&source, origins?, &lists, count)?;
            for (key, values) in
                lists.iter().filter(|_| !origins[0].scenario.events.all().is_empty())
            {
                // Of two that differ, at most one is the event's own value.
                let rival = values.iter().find(|value| **value != values[0]);
                for value in values.iter().take(1).chain(rival) {
                    sources::set(&mut source.clone(), &[(key.clone(), value.clone())], &gpu)?;
                }
            }
            let scenario = origins[0].scenario.clone();
            let ensemble = Ensemble::start(&gpu::shared(&gpu)?, origins).wait()?;
            let names = Names::new(Figures::of(&Census::blank(&scenario.blueprint()?)).names());
            let (ensemble, sampler) = (ForkSafe::new(ensemble), Sampler::default());
            Ok(Self { ensemble, gpu, scenario, names, sampler, last_record: Series::new() })
        })
    }

    fn __len__(&self) -> usize {
        self.ensemble.len()
    }

    fn step(&mut self, py: Python<'_>, steps: &str) -> PyResult<()> {
        let steps = count_for("steps", steps)?;
        until_interrupted(py, |watch| self.live()?.step_watched(steps, watch).wait().map(drop))
    }

    /// The rows go to [`Self::last_record`], however it ends.
    fn record(&mut self, py: Python<'_>, steps: &str, every: &str) -> PyResult<()> {
        let steps = count_for("steps", steps)?;
        let every = count_for("every", every)?;
        until_interrupted(py, |watch| {
            let (series, ended) = self.observe(steps, every, watch);
            // A call that is refused changes nothing.
            if ended.is_ok() || series.iter().any(|(samples, _)| !samples.is_empty()) {
                self.last_record = series;
            }
            ended
        })
    }

    fn last_record<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        if self.last_record.is_empty() {
            Ok(PyDict::new(py))
        } else {
            self.arrays(py, &self.last_record)
        }
    }

    /// As a record with one row.
    fn census<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let series = until_interrupted(py, |watch| {
            let (series, ended) = self.observe(0, 1, watch);
            ended.map(|()| series)
        })?;
        self.arrays(py, &series)
    }

    fn set(&mut self, py: Python<'_>, key: &str, values: Setting) -> Result<()> {
        let values = match Spread::of(&self.scenario, key, values) {
            Spread::One(value) => vec![value],
            Spread::Each(values) => values,
        };
        py.detach(|| self.live()?.set(key, &values).map(drop))
    }

    fn seeds(&self) -> Vec<u64> {
        self.ensemble.seeds()
    }

    fn errors(&self) -> Vec<(usize, &str)> {
        (0..self.ensemble.len()).filter_map(|i| Some((i, self.ensemble.error(i)?))).collect()
    }

    fn warnings(&mut self, py: Python<'_>) -> Result<Vec<String>> {
        py.detach(|| self.live()?.warnings())
    }

    fn state_hashes(&mut self, py: Python<'_>) -> Result<Vec<Option<String>>> {
        let hashes = py.detach(|| self.live()?.state_hashes())?;
        Ok(hashes.into_iter().map(|hash| hash.map(|hash| format!("{hash:016x}"))).collect())
    }

    fn simulation(&mut self, py: Python<'_>, replicate: usize) -> Result<Handle> {
        Ok(Handle::of(py.detach(|| self.live()?.simulation(replicate))?, self.gpu.clone()))
    }

    fn preset(&self) -> &str {
        &self.scenario.preset
    }

    fn adapter(&self) -> Result<String> {
        Ok(gpu::shared(&self.gpu)?.adapter().to_string())
    }
}
