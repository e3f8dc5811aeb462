//! A [`Simulation`] for Python. Whatever waits for the GPU lets other threads run meanwhile.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use super::arrays::{GivenLinks, NumpyColumn, of_agents, of_table, table_from};
use super::gpu::{self, ForkSafe, GpuChoice};
use super::interrupts::until_interrupted;
use super::maps::GivenMap;
use super::sources::{self, Given, count_for};
use crate::engine::{Population, ScalarKind};
use crate::error::{Error, Result};
use crate::export::Rows;
use crate::platform::Wait;
use crate::render::{Colouring, Image};
use crate::simulation::{Census, Origins, Simulation, Snapshot, Source};
use crate::table::Table;

type Columns<'py> = Vec<(String, NumpyColumn<'py>)>;

#[pyclass(module = "teem._native")]
pub struct Handle {
    simulation: ForkSafe<Simulation>,
    gpu: GpuChoice,
    /// Kept here, since an interrupt can come before Python has stored a call's result.
    last_record: Table,
}

impl Handle {
    pub(super) fn of(simulation: Simulation, gpu: GpuChoice) -> Self {
        Self { simulation: ForkSafe::new(simulation), gpu, last_record: Table::new() }
    }

    fn live(&mut self) -> Result<&mut Simulation> {
        self.simulation.live()
    }
}

#[pymethods]
impl Handle {
    #[new]
    fn new(
        py: Python<'_>,
        source: Given,
        founders: Option<Columns<'_>>,
        links: Option<GivenLinks<'_>>,
        gpu: GpuChoice,
    ) -> Result<Self> {
        let (founders, links) =
            (founders.map(table_from), links.map(GivenLinks::read).transpose()?);
        let start = || {
            let (source, gpu) = (sources::open(&source, &gpu)?, gpu::shared(&gpu)?);
            if let Some(links) = links {
                let origins = Origins::new(&source)?.with_links(links)?;
                let mut origins = founders.into_iter().try_fold(origins, Origins::with_founders)?;
                return origins.with([])?.start(&gpu).wait();
            }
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
        Ok(Self::of(py.detach(start)?, gpu))
    }

    /// From what [`Self::pickled`] gave.
    #[staticmethod]
    fn unpickled(py: Python<'_>, snapshot: &[u8], gpu: GpuChoice) -> Result<Self> {
        let restore = || Simulation::restore(&gpu::shared(&gpu)?, &Snapshot::from_bytes(snapshot)?);
        Ok(Self::of(py.detach(restore)?, gpu))
    }

    fn pickled<'py>(&mut self, py: Python<'py>) -> Result<(Bound<'py, PyBytes>, GpuChoice)> {
        let snapshot = py.detach(|| self.live()?.snapshot()?.to_bytes())?;
        Ok((PyBytes::new(py, &snapshot), self.gpu.clone()))
    }

    fn step(&mut self, py: Python<'_>, steps: &str) -> PyResult<()> {
        let steps = count_for("steps", steps)?;
        until_interrupted(py, |watch| self.live()?.advance(steps, None, |_| Ok(watch(0))).wait())
    }

    /// The rows go to [`Self::last_record`], however it ends.
    fn record(&mut self, py: Python<'_>, steps: &str, every: &str) -> PyResult<()> {
        let steps = count_for("steps", steps)?;
        let every = count_for("every", every)?;
        let mut rows = Vec::new();
        let ended = until_interrupted(py, |watch| {
            self.live()?.record_into(&mut rows, steps, every, watch).wait()
        });
        // A call that is refused changes nothing.
        if !rows.is_empty() {
            self.last_record = Census::table(&rows);
        }
        ended
    }

    /// The same for tracks.
    fn record_tracks(
        &mut self,
        py: Python<'_>,
        agents: Columns<'_>,
        steps: &str,
        every: &str,
    ) -> PyResult<()> {
        let steps = count_for("steps", steps)?;
        let every = count_for("every", every)?;
        let (table, mut rows) = (table_from(agents), Rows::default());
        let ended = until_interrupted(py, |watch| {
            let ids = self.live()?.ids_in(&table).wait()?;
            self.live()?.record_tracks_into(&mut rows, &ids, (steps, every), watch).wait()
        });
        if !rows.0.is_empty() {
            self.last_record = rows.into_table();
        }
        ended
    }

    fn save_agents(&mut self, py: Python<'_>, path: PathBuf) -> Result<()> {
        py.detach(|| self.live()?.agents()?.save(path))
    }

    fn save_links(&mut self, py: Python<'_>, path: PathBuf) -> Result<()> {
        py.detach(|| self.live()?.links()?.save(path))
    }

    fn save_lattices(&mut self, py: Python<'_>, path: PathBuf, name: Option<&str>) -> Result<()> {
        py.detach(|| self.live()?.lattice(name)?.save(path))
    }

    fn last_record<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        of_table(py, self.last_record.clone())
    }

    fn census<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        of_table(py, Census::table(&[py.detach(|| self.live()?.census())?]))
    }

    fn set(&mut self, py: Python<'_>, key: &str, value: &str) -> Result<()> {
        py.detach(|| self.live()?.set(key, value).map(drop))
    }

    /// As JSON.
    fn parameters(&self) -> String {
        let keys =
            self.simulation.scenario().settings().map(|(parameter, _)| parameter.key.clone());
        keys.zip(self.simulation.scenario().drawn_values())
            .collect::<serde_json::Value>()
            .to_string()
    }

    fn choices(&self) -> Vec<(String, Vec<String>)> {
        let named = |(_, scalar): (usize, &crate::engine::Scalar)| match &scalar.kind {
            ScalarKind::Label(names) if !scalar.kind.is_bool() => {
                Some((scalar.name.clone(), names.clone()))
            }
            _ => None,
        };
        // An agent's field comes later, and so keeps a name that a link's has too.
        let links = self.simulation.link_layout().into_iter().flat_map(Population::scalars);
        links.chain(self.simulation.agent_layout().scalars()).filter_map(named).collect()
    }

    fn setup_warnings(&self) -> Vec<String> {
        self.simulation.setup_warnings()
    }

    /// Each with the name of its limit.
    fn limit_warnings(&mut self, py: Python<'_>) -> Result<Vec<(&'static str, String)>> {
        Ok(py.detach(|| self.live()?.limits_met().wait())?.named().collect())
    }

    fn preset(&self) -> &str {
        &self.simulation.scenario().preset
    }

    fn adapter(&self) -> String {
        self.simulation.gpu().adapter().to_string()
    }

    fn seed(&self) -> u64 {
        self.simulation.seed()
    }

    fn steps_taken(&self) -> u64 {
        self.simulation.steps_begun()
    }

    fn stopped_at(&self) -> Option<u64> {
        self.simulation.stopped_at()
    }

    fn has_globals(&self) -> bool {
        self.simulation.global_layout().is_some()
    }

    fn histograms(&mut self, py: Python<'_>) -> Result<Vec<(String, Vec<u32>)>> {
        Ok(py.detach(|| self.live()?.census())?.histograms)
    }

    fn state_hash(&mut self, py: Python<'_>) -> Result<String> {
        py.detach(|| self.live()?.state_hash_text().wait())
    }

    fn agents<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        of_agents(py, py.detach(|| self.live()?.agents())?)
    }

    fn links<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        of_agents(py, py.detach(|| self.live()?.links())?)
    }

    /// Returns the warnings.
    fn set_links(&mut self, py: Python<'_>, links: GivenLinks<'_>) -> Result<Vec<String>> {
        self.simulation.link_layout()?;
        let links = links.read()?;
        py.detach(|| self.live()?.set_links_async(&links).wait())
    }

    fn resource<'py>(&mut self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyDict>> {
        of_agents(py, py.detach(|| self.live()?.resource(name))?)
    }

    fn lattices(&self) -> Vec<(&str, [u32; 3])> {
        self.simulation.lattices()
    }

    fn set_lattice(&mut self, py: Python<'_>, name: &str, map: GivenMap) -> Result<()> {
        py.detach(|| self.live()?.set_lattice(name, &map.read()?).map(drop))
    }

    fn add(&mut self, py: Python<'_>, agents: Columns<'_>) -> Result<Py<PyAny>> {
        let table = table_from(agents);
        let ids = py.detach(|| self.live()?.add_agents(&table))?;
        Ok(numpy::PyArray1::from_iter(py, ids.into_iter().map(|id| id as i64)).into_any().unbind())
    }

    fn edit(&mut self, py: Python<'_>, agents: Columns<'_>) -> Result<()> {
        let table = table_from(agents);
        py.detach(|| self.live()?.edit_agents(&table))
    }

    fn remove(&mut self, py: Python<'_>, agents: Columns<'_>) -> Result<()> {
        let table = table_from(agents);
        py.detach(|| {
            self.live()?.ids_in(&table).wait().and_then(|ids| self.live()?.remove_agents(&ids))
        })
    }

    fn track_lineage(&mut self, py: Python<'_>) -> Result<()> {
        py.detach(|| self.live()?.track_lineage())
    }

    fn lineage<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        of_table(py, py.detach(|| self.live()?.lineage())?)
    }

    fn save_lineage(&mut self, py: Python<'_>, path: PathBuf) -> Result<()> {
        py.detach(|| self.live()?.save_lineage(path))
    }

    fn branch(&mut self, py: Python<'_>) -> Result<Self> {
        Ok(Self::of(py.detach(|| self.live()?.branch())?, self.gpu.clone()))
    }

    fn save(&mut self, py: Python<'_>, path: PathBuf) -> Result<()> {
        py.detach(|| self.live()?.snapshot()?.save(path))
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
            let field =
                colour.map(|name| Colouring::field_named(self.simulation.agent_layout(), name));
            let (size, field) = (size.map(|side| side as u32).into(), field.transpose()?.flatten());
            let image = self.live()?.render_close_up(size, None, field.as_deref()).wait()?;
            let png = image.to_png()?;
            Ok::<_, Error>([image.rgba, png])
        };
        Ok(py.detach(draw)?.map(|bytes| PyBytes::new(py, &bytes)))
    }
}
