//! A kernel compiled for a device and bound to its buffers.

use super::memory::Side;
use super::{Bound, DispatchSize, Gpu, Kernel, Memory, Moment, Shader};
use crate::error::{Error, Result};
use crate::platform::threads;

pub struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    bound: Bound,
    size: Size,
    swaps: Vec<Side>,
    /// See [`Kernel::one_slice`].
    pub one_slice: Vec<Dispatch>,
    pub moment: Option<Moment>,
}

/// Runs whenever a moment has come. It only looks, so the state stays as it is.
pub struct Watcher(Moment, Dispatch);

impl Watcher {
    pub fn all(memory: &Memory, kernels: &[(Moment, Kernel)]) -> Result<Vec<Self>> {
        let dispatches = Dispatch::all(memory, kernels.iter().map(|(_, kernel)| kernel))?;
        Ok(kernels.iter().zip(dispatches).map(|((moment, _), own)| Self(*moment, own)).collect())
    }

    /// Records those of `watchers` that wait for `moment`.
    pub fn record_due(watchers: &[Self], moment: Moment, pass: &mut wgpu::ComputePass<'_>) {
        let due = watchers.iter().filter(|watcher| watcher.0 == moment);
        due.for_each(|watcher| watcher.1.record(pass, &[]));
    }
}

enum Size {
    Direct([u32; 4]),
    Indirect(wgpu::Buffer, u64),
}

impl Size {
    fn new(memory: &Memory, size: &DispatchSize) -> Result<Self> {
        let config = memory.gpu().config;
        let direct = |[x, y, _, items]: [u32; 4]| Self::Direct([x, y, memory.replicates(), items]);
        Ok(match *size {
            DispatchSize::Items(items) => direct(config.cover(items)),
            DispatchSize::Groups { groups, items } => direct(config.fold(groups, items)),
            DispatchSize::Indirect(ref buffer, element) => {
                Self::Indirect(memory.get(buffer)?.clone(), 16 * u64::from(element))
            }
        })
    }
}

impl Dispatch {
    pub fn new(memory: &Memory, kernel: &Kernel) -> Result<Self> {
        let gpu = memory.gpu();
        let shader = memory.adapted(Shader::assemble(&kernel.program, gpu.config)?)?;
        let bound = Bound::new(memory, &shader, wgpu::ShaderStages::COMPUTE)?;
        let compile = || compile(gpu, &shader, &bound);
        Ok(Self {
            pipeline: gpu.compute_pipelines.get_or_build(shader.key(), compile)?,
            size: Size::new(memory, &kernel.size)?,
            swaps: kernel.swaps.iter().map(|sets| memory.side(*sets)).collect::<Result<_>>()?,
            one_slice: kernel
                .one_slice
                .iter()
                .map(|k| Self::new(memory, k))
                .collect::<Result<_>>()?,
            moment: kernel.moment,
            bound,
        })
    }

    /// Compiles on all cores, since a driver's compiler takes most of the time to start a world.
    pub fn all<'a>(
        memory: &Memory,
        kernels: impl IntoIterator<Item = &'a Kernel>,
    ) -> Result<Vec<Self>> {
        let kernels: Vec<_> = kernels.into_iter().collect();
        let built = threads::map(&kernels, |kernel| Self::new(memory, kernel));
        built.ok_or_else(|| Error::gpu("a shader's compiler crashed"))?.into_iter().collect()
    }

    /// Takes the size of `kernel`, which differs from its own in nothing else.
    pub fn resize(&mut self, memory: &Memory, kernel: &Kernel) -> Result<()> {
        Size::new(memory, &kernel.size).map(|size| self.size = size)
    }

    /// Whether it is dispatched at all. A small world does without some kernels of a large one.
    pub fn has_work(&self) -> bool {
        !matches!(self.size, Size::Direct([0, ..]))
    }

    /// How many items the last dispatch was for.
    pub async fn items(&self, memory: &Memory) -> Result<u32> {
        let mut arguments = [0u32; 4];
        match &self.size {
            Size::Direct(direct) => arguments = *direct,
            Size::Indirect(buffer, offset) => {
                memory.read_into(buffer, *offset, bytemuck::bytes_of_mut(&mut arguments)).await?;
            }
        }
        Ok(if arguments[0] == 0 { 0 } else { arguments[3] })
    }

    /// Records `dispatches` as one untimed pass. See [`Self::record`].
    pub fn record_all(
        label: &str,
        dispatches: &[Self],
        watchers: &[Watcher],
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let descriptor = wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        dispatches.iter().for_each(|dispatch| dispatch.record(&mut pass, watchers));
    }

    /// Whatever is recorded must be submitted, and in this order, because the sets swap now.
    /// Those of `watchers` that wait for its moment follow it.
    pub fn record(&self, pass: &mut wgpu::ComputePass<'_>, watchers: &[Watcher]) {
        if self.has_work() {
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, self.bound.group(), &[]);
            match &self.size {
                Size::Direct([x, y, z, _]) => pass.dispatch_workgroups(*x, *y, *z),
                Size::Indirect(buffer, at) => pass.dispatch_workgroups_indirect(buffer, *at),
            }
        }
        self.swap();
        self.moment.into_iter().for_each(|moment| Watcher::record_due(watchers, moment, pass));
    }

    /// For one that was recorded slice by slice, or whose effect on the sets is being retraced.
    pub fn swap(&self) {
        self.swaps.iter().for_each(Side::swap);
    }
}

fn compile(gpu: &Gpu, shader: &Shader, bound: &Bound) -> Result<wgpu::ComputePipeline> {
    gpu.create(&shader.path, |device| {
        let (module, layout) = bound.compile(gpu, shader);
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(shader.path.as_str()),
            layout: Some(&layout),
            module: &module,
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                // FXC takes a minute over the code that would do it, and some drivers leave out
                // its barrier. Each kernel clears what it needs.
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    })
}

impl Memory {
    /// Compiles and submits kernels that run once.
    pub fn run<'a>(&self, kernels: impl IntoIterator<Item = &'a Kernel>) -> Result<()> {
        let mut encoder = self.gpu().encoder();
        Dispatch::record_all("set-up", &Dispatch::all(self, kernels)?, &[], &mut encoder);
        self.gpu().queue.submit([encoder.finish()]);
        self.gpu().check()
    }

    /// The same for one kernel, so many times over.
    pub fn repeat(&self, kernel: &Kernel, times: u32) -> Result<()> {
        let (dispatch, mut encoder) = (Dispatch::new(self, kernel)?, self.gpu().encoder());
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        (0..times).for_each(|_| dispatch.record(&mut pass, &[]));
        drop(pass);
        self.gpu().queue.submit([encoder.finish()]);
        self.gpu().check()
    }

    /// Runs `kernels` on empty buffers, then zeroes again those that start so. Some drivers compile
    /// a shader at its first use, which would count as the first step's time.
    pub fn warm_up<'a>(&self, kernels: impl IntoIterator<Item = &'a Kernel>) -> Result<()> {
        self.run(kernels.into_iter().flat_map(|k| std::iter::once(k).chain(&k.one_slice)))?;
        self.zero()
    }
}
