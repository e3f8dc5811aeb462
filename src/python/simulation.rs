//! A [`Simulation`] for Python. Whatever waits for the GPU lets other threads run meanwhile.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use super::arrays::{Column, of_agents, of_table, table_from};
use crate::engine::ScalarKind;
use crate::error::{Error, Result};
use crate::gpu::{Gpu, GpuOptions};
use crate::render::{Colouring, Image};
use crate::scenario::Scenario;
use crate::simulation::{Census, Simulation, Source};
use crate::units::{parse_bytes, parse_count};

/// Between two looks for Ctrl-C, each of which waits for the interpreter.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// The adapter, the backend and the memory, as the command line takes them.
type GpuChoice = (Option<String>, Option<String>, Option<String>);
type Columns<'py> = Vec<(String, Column<'py>)>;

/// Simulations share a device, and with it the shaders that have been compiled.
fn shared_gpu(choice: GpuChoice) -> Result<Gpu> {
    static OPEN: LazyLock<Mutex<HashMap<GpuChoice, Gpu>>> = LazyLock::new(Mutex::default);
    let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(gpu) = open.get(&choice).filter(|gpu| gpu.check().is_ok()) {
        return Ok(gpu.clone());
    }
    let (adapter, backend, memory) = choice.clone();
    let memory_bytes =
        memory.as_deref().map(parse_bytes).transpose().map_err(|e| e.at("gpu_memory"))?;
    let gpu = Gpu::new(&GpuOptions { adapter, backend, memory_bytes, ..GpuOptions::as_tuned() })?;
    open.insert(choice, gpu.clone());
    Ok(gpu)
}

#[pyclass(module = "teem._native")]
pub struct Handle(Simulation);

impl Handle {
    /// Steps until it is done or a signal's handler raises, and gives the censuses.
    fn advance(
        &mut self,
        py: Python<'_>,
        steps: &str,
        every: Option<u64>,
    ) -> PyResult<Vec<Census>> {
        let steps = parse_count(steps).map_err(|error| error.at("steps"))?;
        let (mut raised, mut last_look) = (Ok(()), Instant::now());
        let mut watch = |_| {
            if raised.is_ok() && last_look.elapsed() > SIGNAL_INTERVAL {
                (raised, last_look) = (Python::attach(|py| py.check_signals()), Instant::now());
            }
            if raised.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let censuses = py.detach(|| match every {
            Some(every) => self.0.censuses(steps, every, watch),
            None => self.0.advance(steps, None, |_| Ok(watch(0))).map(|()| Vec::new()),
        });
        raised.and(censuses.map_err(PyErr::from))
    }
}

#[pymethods]
impl Handle {
    #[new]
    fn new(
        py: Python<'_>,
        source: PathBuf,
        wgsl: Option<String>,
        settings: Vec<(String, String)>,
        founders: Option<Columns<'_>>,
        gpu: GpuChoice,
    ) -> Result<Self> {
        let founders = founders.map(table_from);
        let start = || {
            let mut source = match wgsl {
                Some(text) => Source::Fresh(Scenario::from_wgsl(&text)?),
                None => Source::open(&source)?,
            };
            settings.iter().try_for_each(|(key, value)| source.set(key, value))?;
            let gpu = shared_gpu(gpu)?;
            match (&source, founders) {
                (Source::Fresh(scenario), None) => Simulation::new(&gpu, scenario),
                (Source::Fresh(scenario), Some(table)) => {
                    Simulation::with_founders(&gpu, scenario, &table)
                }
                (Source::Saved(snapshot), None) => Simulation::restore(&gpu, snapshot),
                (Source::Saved(_), Some(_)) => {
                    Err(Error::input("a snapshot has its agents already, so it takes no founders"))
                }
            }
        };
        py.detach(start).map(Self)
    }

    fn step(&mut self, py: Python<'_>, steps: &str) -> PyResult<()> {
        self.advance(py, steps, None).map(drop)
    }

    fn record<'py>(
        &mut self,
        py: Python<'py>,
        steps: &str,
        every: &str,
    ) -> PyResult<Bound<'py, PyDict>> {
        let every = parse_count(every).map_err(|error| error.at("every"))?;
        of_table(py, Census::table(&self.advance(py, steps, Some(every))?))
    }

    fn set(&mut self, py: Python<'_>, key: &str, value: &str) -> Result<()> {
        py.detach(|| self.0.set(key, value).map(drop))
    }

    /// As JSON.
    fn parameters(&self) -> String {
        let keys = self.0.scenario.settings().map(|(parameter, _)| parameter.key.clone());
        keys.zip(self.0.scenario.drawn_values()).collect::<serde_json::Value>().to_string()
    }

    fn choices(&self) -> Vec<(&'static str, Vec<String>)> {
        let named = |(_, scalar): (usize, &crate::engine::Scalar)| match &scalar.kind {
            ScalarKind::Label(names) => Some((scalar.name, names.clone())),
            _ => None,
        };
        self.0.blueprint.agents().scalars().filter_map(named).collect()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }

    fn preset(&self) -> &'static str {
        self.0.scenario.preset
    }

    fn adapter(&self) -> String {
        self.0.memory.gpu().adapter().to_string()
    }

    fn seed(&self) -> u64 {
        self.0.seed()
    }

    fn steps_taken(&self) -> u64 {
        self.0.runner.begun()
    }

    fn state_hash(&mut self, py: Python<'_>) -> Result<String> {
        py.detach(|| self.0.state_hash_text())
    }

    fn agents<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        of_agents(py, py.detach(|| self.0.agents())?)
    }

    /// For `benches/reading.py` to compare with.
    fn read_agents_in_rust(&mut self) -> Result<usize> {
        Ok(self.0.agents()?.len())
    }

    fn resource<'py>(&mut self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyDict>> {
        of_agents(py, py.detach(|| self.0.resource(name))?)
    }

    /// The name and the size of each resource that is one.
    fn lattices(&self) -> Vec<(&'static str, [u32; 3])> {
        let all = self.0.blueprint.populations.iter();
        all.filter_map(|cells| Some((cells.name, cells.lattice_size?.to_array()))).collect()
    }

    fn add(&mut self, py: Python<'_>, agents: Columns<'_>) -> Result<Py<PyAny>> {
        let table = table_from(agents);
        let ids = py.detach(|| self.0.add_agents(&table))?;
        Ok(numpy::PyArray1::from_iter(py, ids.into_iter().map(|id| id as i64)).into_any().unbind())
    }

    fn edit(&mut self, py: Python<'_>, agents: Columns<'_>) -> Result<()> {
        let table = table_from(agents);
        py.detach(|| self.0.edit_agents(&table))
    }

    fn remove(&mut self, py: Python<'_>, agents: Columns<'_>) -> Result<()> {
        let table = table_from(agents);
        py.detach(|| self.0.ids_in(&table).and_then(|ids| self.0.remove_agents(&ids)))
    }

    fn track_lineage(&mut self, py: Python<'_>) -> Result<()> {
        py.detach(|| self.0.track_lineage())
    }

    fn lineage<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        of_table(py, py.detach(|| self.0.lineage())?)
    }

    fn save_lineage(&mut self, py: Python<'_>, path: PathBuf) -> Result<()> {
        py.detach(|| self.0.save_lineage(path))
    }

    fn branch(&mut self, py: Python<'_>) -> Result<Self> {
        py.detach(|| self.0.branch()).map(Self)
    }

    fn save(&mut self, py: Python<'_>, path: PathBuf) -> Result<()> {
        py.detach(|| self.0.snapshot()?.save(path))
    }

    /// The pixels, and the same as a PNG file.
    fn render<'py>(
        &mut self,
        py: Python<'py>,
        size: [i64; 2],
        colour: Option<&str>,
    ) -> Result<[Bound<'py, PyBytes>; 2]> {
        let draw = || {
            Image::check_size(size[0], size[1])?;
            let field = colour.map(|name| Colouring::field_named(self.0.blueprint.agents(), name));
            let image = self.0.render_close_up(
                size.map(|side| side as u32).into(),
                None,
                field.transpose()?.flatten(),
            )?;
            let mut png = Vec::new();
            image.write_png(&mut png).map_err(|cause| Error::failed(cause.to_string()))?;
            Ok::<_, Error>([image.rgba, png])
        };
        Ok(py.detach(draw)?.map(|bytes| PyBytes::new(py, &bytes)))
    }
}
