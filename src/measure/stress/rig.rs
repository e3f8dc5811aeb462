//! Points on a GPU, with the kernels that sort and search them.

use std::ops::ControlFlow;

use glam::Vec3;
use serde_json::json;

use super::{Case, Distribution, distribution};
use crate::engine::neighbours::{self, Search};
use crate::engine::{Column, Grid, Ledger, Population, Space, clock};
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Footprint, Gpu, Kernel, Memory};
use crate::measure::bare;
use crate::simulation::{Runner, StepTiming, ceiling};
use crate::units::grouped;
use crate::worlds::Stage;

/// How many points have their neighbours checked, at most.
const AUDITED: u32 = 256;
/// A measurement is not repeated once it has taken this long.
const ENOUGH_MS: f64 = 1500.0;

/// A point's position, and its index before the sort.
pub type Point = [u32; 4];

pub struct Plan {
    pub grid: Grid,
    sort: Vec<Kernel>,
    query: Kernel,
    audit: Kernel,
    pub audit_every: u32,
    pub found: Buffer,
    pub lists: Buffer,
}

impl Plan {
    pub fn new(case: &Case) -> Self {
        let count = u32::try_from(case.population).unwrap_or(u32::MAX);
        let anywhere = [(); 3].map(|()| f32::MIN..=f32::MAX);
        let columns = vec![Column::new("points", "Point").position(&anywhere).count("index")];
        let points = Population { name: "points", founders: count, capacity: count, columns };
        let side = (f64::from(count.max(1)) / f64::from(case.density))
            .powf(1.0 / f64::from(case.dimensions));
        let size = side as f32 * Vec3::new(1.0, 1.0, f32::from(case.dimensions == 3));
        // As in the worlds: 2D is a torus and 3D has walls.
        let wrapped = case.dimensions == 2 || case.distribution == Distribution::Seam;
        let grid = Grid::new(
            &points,
            Space { origin: Vec3::ZERO, size, wrapped },
            Vec3::splat(case.radius),
        );

        let audit_every = count.div_ceil(AUDITED).max(1);
        let found = points.scratch("found", 1);
        let lists = Buffer::scratch("lists", 4 * u64::from(AUDITED * (case.neighbour_budget + 2)));
        let scope = (clock::scope().with("trial", Self::trial(case.radius, audit_every)))
            .with("found", found.clone())
            .with("lists", lists.clone());
        let search = |path| {
            Search { budget: case.neighbour_budget }.batched_kernel(path, &scope, &points, &grid, 2)
        };
        let (query, audit) = (search("measure/query"), search("measure/audit"));
        Self { sort: grid.sort(), query, audit, audit_every, found, lists, grid }
    }

    pub fn trial(radius: f32, audit_every: u32) -> Buffer {
        Buffer::uniform("trial", "Trial", &json!({ "radius": radius, "audit_every": audit_every }))
    }

    pub fn kernels(&self) -> Vec<Kernel> {
        [self.sort.clone(), vec![clock::tick(), self.query.clone(), self.audit.clone()]].concat()
    }

    fn buffers(&self) -> Result<Vec<Buffer>> {
        bare::buffers(&self.kernels(), Some(&self.grid.population))
    }
}

pub struct Rig {
    pub case: Case,
    pub plan: Plan,
    pub memory: Memory,
    /// As uploaded.
    pub points: Vec<Point>,
}

/// The median of some repeats, and the counts of one.
pub struct Measured {
    pub ms: f64,
    pub has_timestamps: bool,
    pub candidates: u64,
    pub sampled_agents: u64,
}

impl Rig {
    pub fn scattered(gpu: &Gpu, case: Case) -> Result<Self> {
        Self::new(gpu, case, |grid, index| distribution::position(&case, grid, index))
    }

    pub fn new(gpu: &Gpu, case: Case, position: impl Fn(&Grid, u32) -> Vec3) -> Result<Self> {
        let footprint = |population| -> Result<_> {
            Ok(Footprint::of(&Plan::new(&Case { population, ..case }).buffers()?))
        };
        let needed = footprint(case.population)?;
        if !needed.fits(gpu.room) {
            let largest = ceiling::largest_that(|n| Ok(footprint(n)?.fits(gpu.room)))?.unwrap_or(0);
            return Err(Error::input(format!(
                "{} points do not fit on {}: {}. The largest population that fits is {largest}.",
                grouped(case.population),
                gpu.adapter().name,
                ceiling::binding_limit(needed, footprint(largest + 1)?, gpu.room)
            )));
        }
        let plan = Plan::new(&case);
        let (population, buffers) = (&plan.grid.population, plan.buffers()?);
        let memory = Memory::new(gpu, &buffers)?;
        memory.rehearse(&plan.kernels(), &buffers)?;
        let point = |index| {
            let [x, y, z] = position(&plan.grid, index).to_array().map(f32::to_bits);
            [x, y, z, index]
        };
        let points: Vec<Point> = (0..population.founders).map(point).collect();
        memory.write(&population.state_buffer(&population.columns[0]), &points)?;
        population.write_roster(&memory, population.founding_roster())?;
        Ok(Self { case, plan, memory, points })
    }

    /// The sort's scans alone, over empty cells. A build must follow before a query.
    pub fn scan(&self, repeats: u32) -> Result<Measured> {
        let scans = self.plan.sort.iter().filter(|kernel| kernel.path.starts_with("engine/scan"));
        self.measure(scans.cloned().collect(), repeats)
    }

    /// The state is never written back, so every repeat sorts from the same random order.
    pub fn build(&self, repeats: u32) -> Result<Measured> {
        self.measure(self.plan.sort.clone(), repeats)
    }

    pub fn query(&self, repeats: u32) -> Result<Measured> {
        self.measure(vec![self.plan.query.clone()], repeats)
    }

    /// Fills the lists. The clock stands still, so they hold the samples that the last query took.
    pub fn audit(&self) -> Result<()> {
        self.memory.update(&neighbours::slice(0, 1))?;
        self.memory.run([&self.plan.audit])
    }

    fn measure(&self, kernels: Vec<Kernel>, repeats: u32) -> Result<Measured> {
        let population = std::slice::from_ref(&self.plan.grid.population);
        self.memory.write(&clock::buffer(), &[clock::Clock::at(self.case.seed, 0)])?;
        self.memory.write(&population[0].ledger(), &[Ledger::default()])?;
        let stages = [Stage::new("tick", [clock::tick()]), Stage::new("work", kernels)];
        let mut runner = Runner::for_stages(&self.memory, population, &[], &stages, 0)?;
        let (mut timings, mut ledger) = (Vec::<StepTiming>::new(), Default::default());
        while timings.len() < repeats as usize
            && timings.iter().map(|t| t.ms).sum::<f64>() < ENOUGH_MS
        {
            runner.advance(1, None, |report| {
                timings.extend(report.steps);
                ledger = report.tally.ledger;
                Ok(ControlFlow::Continue(()))
            })?;
        }
        let mut times: Vec<f64> =
            timings.iter().map(|t| t.stages.as_ref().map_or(t.ms, |stages| stages[1])).collect();
        times.sort_by(f64::total_cmp);
        Ok(Measured {
            ms: times[times.len() / 2],
            has_timestamps: timings.iter().all(|timing| timing.stages.is_some()),
            candidates: ledger.candidates / times.len() as u64,
            sampled_agents: ledger.sampled_agents / times.len() as u64,
        })
    }
}
