//! Points on a GPU, with the kernels that sort and search them.

use encase::ShaderType;
use glam::Vec3;

use super::{Case, Distribution, distribution};
use crate::engine::bare;
use crate::engine::neighbours::{SLICE, Search, SearchKernel, Walk};
use crate::engine::{Column, Grid, Population, Space, Totals, clock};
use crate::error::{Error, Result};
use crate::gpu::{Array, Buffer, Footprint, Gpu, Kernel, Memory, ShaderVariant, Uniform};
use crate::simulation::{Detail, Readout, Runner, StepTiming, ceiling};
use crate::units::grouped;
use crate::worlds::Stage;

/// How many points have their neighbours checked, at most.
const AUDITED: u32 = 256;
/// A measurement is not repeated once it has taken this long.
const ENOUGH_MS: f64 = 1500.0;

/// A point's position, and its index before the sort.
pub type Point = [u32; 4];

/// The twin of that in `measure/probing.wgsl`.
#[derive(Clone, Debug, ShaderType)]
pub struct Probing {
    pub radius: f32,
    pub audit_every: u32,
}

pub struct StressPlan {
    pub grid: Grid,
    sort: Vec<Kernel>,
    query: Kernel,
    audit: Kernel,
    pub audit_every: u32,
    #[cfg(test)]
    pub probing: Uniform<Probing>,
    pub found: Array<u32>,
    pub lists: Array<u32>,
}

impl StressPlan {
    pub fn new(case: &Case, variant: ShaderVariant) -> Self {
        let count = u32::try_from(case.population).unwrap_or(u32::MAX);
        let anywhere = [(); 3].map(|()| f32::MIN..=f32::MAX);
        let columns = vec![Column::new("points", "Point").position(&anywhere).count("index")];
        let points = Population::sorted("points", count, count, columns);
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
        let probing = Uniform::new("probing", &Probing { radius: case.radius, audit_every });
        let found = Array::scratch("found", count);
        let lists = Array::scratch("lists", AUDITED * (case.neighbour_budget + 2));
        let bindings =
            clock::bindings().with("probing", &probing).with("found", &found).with("lists", &lists);
        let search = |path, walk| {
            let kernel = SearchKernel { path, seekers: &points, grid: &grid, batch: 2, walk };
            Search { budget: case.neighbour_budget }.kernel(&bindings, kernel)
        };
        let query = match variant {
            ShaderVariant::Gpu => search("measure/query", Walk::Plain),
            ShaderVariant::Cpu => search("measure/shared_query", Walk::Shared),
        };
        let audit = search("measure/audit", Walk::Plain);
        Self {
            sort: grid.sort(),
            query,
            audit,
            audit_every,
            #[cfg(test)]
            probing,
            found,
            lists,
            grid,
        }
    }

    pub fn kernels(&self) -> Vec<Kernel> {
        [
            self.sort.clone(),
            vec![clock::tick(&self.grid.population), self.query.clone(), self.audit.clone()],
        ]
        .concat()
    }

    fn buffers(&self) -> Result<Vec<Buffer>> {
        bare::buffers(&self.kernels(), Some(&self.grid.population))
    }
}

pub struct Rig {
    pub case: Case,
    pub plan: StressPlan,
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
            Ok(Footprint::of(
                &StressPlan::new(&Case { population, ..case }, gpu.config.shader_variant)
                    .buffers()?,
            ))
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
        let plan = StressPlan::new(&case, gpu.config.shader_variant);
        let (population, buffers) = (&plan.grid.population, plan.buffers()?);
        let memory = Memory::new(gpu, &buffers)?;
        memory.warm_up(&plan.kernels())?;
        let point = |index| {
            let [x, y, z] = position(&plan.grid, index).to_array().map(f32::to_bits);
            [x, y, z, index]
        };
        let points: Vec<Point> = (0..population.founders).map(point).collect();
        population.write_counts(&memory, population.founding_counts())?;
        Ok(Self { case, plan, memory, points })
    }

    /// The sort's scans alone, over empty cells. A build must follow before a query.
    pub async fn scan(&self, repeats: u32) -> Result<Measured> {
        let scans =
            self.plan.sort.iter().filter(|kernel| kernel.program.path.starts_with("engine/scan"));
        self.measure(scans.cloned().collect(), &[], Some(repeats)).await
    }

    /// Every repeat sorts from the same random order.
    pub async fn build(&self, repeats: u32) -> Result<Measured> {
        self.measure(self.plan.sort.clone(), &self.points, Some(repeats)).await
    }

    pub async fn query(&self, repeats: u32) -> Result<Measured> {
        let query = || vec![self.plan.query.clone()];
        let candidates = self.measure(query(), &[], None).await?.candidates;
        Ok(Measured { candidates, ..self.measure(query(), &[], Some(repeats)).await? })
    }

    /// Fills the lists. The clock stands still, so they hold the samples that the last query took.
    pub fn audit(&self) -> Result<()> {
        self.memory.update(&SLICE)?;
        self.memory.run([&self.plan.audit])
    }

    /// `points` are uploaded before each repeat. With no `repeats` it runs once and counts the
    /// candidates, which spoils the time.
    async fn measure(
        &self,
        kernels: Vec<Kernel>,
        points: &[Point],
        repeats: Option<u32>,
    ) -> Result<Measured> {
        let population = std::slice::from_ref(&self.plan.grid.population);
        self.memory.write(&clock::CLOCK, &[clock::Clock::at(self.case.seed, 0)])?;
        self.memory.write(&population[0].totals, &[Totals::default()])?;
        let stages =
            [Stage::new("tick", [clock::tick(&population[0])]), Stage::new("work", kernels)];
        let readout = Readout { populations: population.to_vec(), ..Readout::default() };
        let mut runner = Runner::new(&self.memory, readout, &stages, 0)?;
        (runner.detail, runner.counts_candidates) = (Detail::Stages, repeats.is_none());
        let (mut timings, mut totals) = (Vec::<StepTiming>::new(), Default::default());
        while timings.len() < repeats.unwrap_or(1) as usize
            && timings.iter().map(|t| t.ms).sum::<f64>() < ENOUGH_MS
        {
            self.memory.upload(population[0].words(0), 0, points.as_flattened()).await?;
            self.memory.flush().await?;
            let end = runner.begun() + 1;
            loop {
                while runner.submit(end, None)? {}
                let Some(report) = runner.next_report().await? else { break };
                timings.extend(report.steps);
                totals = report.counts.totals;
            }
        }
        let mut times: Vec<f64> =
            timings.iter().map(|t| t.stages.as_ref().map_or(t.ms, |stages| stages[1])).collect();
        times.sort_by(f64::total_cmp);
        Ok(Measured {
            ms: times[times.len() / 2],
            has_timestamps: timings.iter().all(|timing| timing.stages.is_some()),
            candidates: totals.candidates,
            sampled_agents: totals.sampled_agents / times.len() as u64,
        })
    }
}
