//! An open device: its limits, its faults and its compiled pipelines.

use std::pin::pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use super::cache::Cache;
use super::shader::{ModuleKey, RenderKey};
use super::{Adapter, Footprint, GpuOptions, KernelConfig, QuerySets, ShaderVariant, Tuning, heap};
use crate::error::{Error, Result};

/// A batch's shaders, and the fewest steps for which they were tried.
type Trial = (Vec<Arc<str>>, u64);

/// What every built-in world needs in one shader. WebGPU promises 8, and browsers give 10 or more.
pub const MIN_STORAGE_BUFFERS: u32 = 9;
/// More than this would only make further variants of each shader.
pub const MAX_STORAGE_BUFFERS: u32 = 16;

/// An open GPU. Clones share the device and its compiled shaders.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) config: KernelConfig,
    pub(crate) steps_per_submit: u32,
    pub(crate) guarded: bool,
    /// The most that one simulation may take, in all and in one buffer.
    pub(crate) room: Footprint,
    /// How long a wait may take.
    pub(crate) patience: Duration,
    pub(crate) query_sets: QuerySets,
    pub(crate) native: wgpu::Adapter,
    pub(crate) compute_pipelines: Arc<Cache<ModuleKey, wgpu::ComputePipeline>>,
    pub(crate) render_pipelines: Arc<Cache<RenderKey, wgpu::RenderPipeline>>,
    /// By the sources of a world's shaders, whether they give the same bits in a batch as alone.
    pub(crate) batch_verdicts: Arc<Cache<Trial, bool>>,
    adapter: Arc<Adapter>,
    /// The first error or device loss. They reach only callbacks, so every wait looks here.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    pub(crate) async fn open(
        options: &GpuOptions,
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self> {
        let native = options.choose(instance, surface).await?;
        let adapter = Adapter::describe(&native);
        let known = options.tunings.get(&Tuning::key(&adapter)).and_then(|t| t.check().ok());
        let known = known.unwrap_or_default();
        let Tuning { workgroup_size, steps_per_submit } = Tuning::check(Tuning {
            workgroup_size: options.workgroup_size.unwrap_or(known.workgroup_size),
            steps_per_submit: options.steps_per_submit.unwrap_or(known.steps_per_submit),
        })?;
        let offered = native.limits();
        let uniforms_as_storage = adapter.mishandles_uniforms();
        let most_bound = offered.max_storage_buffers_per_shader_stage;
        // A batch binds one more than a lone world.
        let storage_buffers =
            options.storage_buffers.unwrap_or(MAX_STORAGE_BUFFERS + 1).min(most_bound);
        // Everything else stays at what WebGPU guarantees, so what runs here runs anywhere.
        let required_limits = wgpu::Limits {
            max_buffer_size: offered.max_buffer_size,
            max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
            max_storage_buffers_per_shader_stage: match uniforms_as_storage {
                true => most_bound,
                false => storage_buffers,
            },
            ..Default::default()
        };
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("teem"),
            required_features: native.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits,
            ..Default::default()
        };
        let opened = native.request_device(&descriptor).await;
        let (device, queue) =
            opened.map_err(|error| Error::gpu(format!("cannot open {adapter}: {error}")))?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| format!("the GPU reported an error: {error}"));
        }));
        device.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| format!("the GPU was lost ({reason:?}) {message}"));
        });
        // Shaders address bytes with 32 bits, which some drivers take as signed.
        let largest = offered.max_storage_buffer_binding_size.min(offered.max_buffer_size);
        let budget = heap::budget(&native);
        let room = Footprint {
            total: options.memory_bytes.unwrap_or(budget.total),
            largest: largest.min(budget.largest).min(i32::MAX as u64),
        };
        Ok(Self {
            device,
            queue,
            config: KernelConfig {
                workgroup_size,
                uniforms_as_storage,
                storage_buffers: storage_buffers.clamp(MIN_STORAGE_BUFFERS, MAX_STORAGE_BUFFERS),
                largest_buffer: room.largest,
                shader_variant: adapter.shader_variant(),
                ..KernelConfig::default()
            },
            steps_per_submit,
            guarded: options.guarded,
            room,
            patience: Duration::from_secs(if adapter.is_software() { 600 } else { 30 }),
            query_sets: QuerySets::of(native.get_info().backend),
            native,
            compute_pipelines: Arc::default(),
            render_pipelines: Arc::default(),
            batch_verdicts: Arc::default(),
            adapter: Arc::new(adapter),
            fault,
        })
    }

    /// The adapter in use.
    pub fn adapter(&self) -> &Adapter {
        &self.adapter
    }

    pub(crate) fn tuning(&self) -> Tuning {
        Tuning {
            workgroup_size: self.config.workgroup_size,
            steps_per_submit: self.steps_per_submit,
        }
    }

    /// The same device, for simulations that start from now on.
    pub(crate) fn tuned(&self, Tuning { workgroup_size, steps_per_submit }: Tuning) -> Self {
        Self {
            config: KernelConfig { workgroup_size, ..self.config },
            steps_per_submit,
            ..self.clone()
        }
    }

    /// The same with another variant of the shaders.
    pub(crate) fn with_variant(&self, shader_variant: ShaderVariant) -> Self {
        Self { config: KernelConfig { shader_variant, ..self.config }, ..self.clone() }
    }

    /// How many the device lets one shader bind.
    pub(crate) fn most_storage_buffers(&self) -> u32 {
        self.device.limits().max_storage_buffers_per_shader_stage
    }

    /// The same device, for worlds that leave a batch the buffer of its settings.
    pub(crate) fn for_batches(&self) -> Self {
        let left = self.most_storage_buffers().saturating_sub(1).max(MIN_STORAGE_BUFFERS);
        let storage_buffers = self.config.storage_buffers.min(left);
        Self { config: KernelConfig { storage_buffers, ..self.config }, ..self.clone() }
    }

    /// Fails once the device has reported an error or been lost.
    pub(crate) fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(Error::gpu(fault.trim())))
    }

    /// Records a fault that no callback reports, so that all later work fails too.
    pub(crate) fn give_up(&self, why: impl Into<String>) -> Error {
        Error::gpu(self.fault.get_or_init(|| why.into()))
    }

    /// Delivers the readbacks that are done, without blocking.
    #[expect(clippy::disallowed_methods, reason = "this kind of poll does not wait")]
    pub(crate) fn poll(&self) -> Result<()> {
        let polled = self.device.poll(wgpu::PollType::Poll);
        self.check()?;
        polled.map(drop).map_err(|error| Error::gpu(format!("the GPU does not answer: {error}")))
    }

    /// Creates resources. Running out of memory can be caught only here, and spares the device.
    pub(crate) fn create<T>(
        &self,
        what: &str,
        create: impl FnOnce(&wgpu::Device) -> T,
    ) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        // A browser answers a scope only later. Without one, the error fails the next wait.
        if !crate::platform::HAS_PROMPT_ERRORS {
            return self.check().map(|()| create(&self.device));
        }
        let scopes = [Internal, Validation, OutOfMemory].map(|f| self.device.push_error_scope(f));
        let created = create(&self.device);
        let error_in = |scope: wgpu::ErrorScopeGuard| match pin!(scope.pop())
            .poll(&mut Context::from_waker(Waker::noop()))
        {
            Poll::Ready(error) => error,
            Poll::Pending => None,
        };
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(error_in).collect();
        match errors.first() {
            None => self.check().map(|()| created),
            Some(wgpu::Error::OutOfMemory { .. }) => Err(Error::gpu(format!(
                "the GPU ran out of memory for {what}; lower the population or close other programs"
            ))),
            Some(error) if error.to_string().contains(super::fxc::REFUSAL) => {
                Err(Error::gpu(format!("cannot create {what}: {}", super::fxc::WAY_OUT)))
            }
            Some(error) => Err(Error::gpu(format!("cannot create {what}: {error}"))),
        }
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Gpu").field(&self.adapter.name).finish()
    }
}
