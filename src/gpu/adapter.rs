//! Finds and chooses an adapter.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{ShaderVariant, Tuning};
use crate::error::{Error, Result};

/// Which GPU to use, and how much of it. What is not set here, wgpu's `WGPU_ADAPTER_NAME`,
/// `WGPU_BACKEND` and `WGPU_POWER_PREF` variables may set.
///
/// ```
/// let mut options = teem::GpuOptions::default();
/// options.memory_bytes = Some(500_000_000);
/// println!("{}", teem::Gpu::new(&options)?.adapter());
/// # Ok::<(), teem::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GpuOptions {
    /// Part of an adapter's name, or its index. The default is the fastest adapter.
    pub adapter: Option<String>,
    /// `vulkan`, `metal` or `dx12`. The default is any.
    pub backend: Option<String>,
    /// The most GPU memory that one simulation may take. The default is 80% of what the driver
    /// reports, or 4 GB where it reports nothing.
    pub memory_bytes: Option<u64>,
    pub(crate) workgroup_size: Option<u32>,
    pub(crate) steps_per_submit: Option<u32>,
    /// Where the two above are looked up when they are not given, by [`Tuning::key`].
    pub(crate) tunings: BTreeMap<String, Tuning>,
    /// The most that the device lets one shader bind, where that is fewer than the adapter offers.
    pub(crate) storage_buffers: Option<u32>,
    /// Dirties scratch buffers and workgroup memory, and keeps a canary past every buffer's end.
    pub(crate) guarded: bool,
}

/// The adapter that results were computed on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Adapter {
    /// The name that the driver reports.
    pub name: String,
    /// `vulkan`, `metal`, `dx12` or, in a browser, `webgpu`.
    pub backend: String,
    /// The driver's name and version.
    pub driver: String,
    /// `discrete_gpu`, `integrated_gpu`, `virtual_gpu`, `cpu` or `other`.
    pub device_type: String,
}

impl Adapter {
    pub(crate) fn describe(adapter: &wgpu::Adapter) -> Self {
        let info = adapter.get_info();
        let device_type = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => "discrete_gpu",
            wgpu::DeviceType::IntegratedGpu => "integrated_gpu",
            wgpu::DeviceType::VirtualGpu => "virtual_gpu",
            wgpu::DeviceType::Cpu => "cpu",
            wgpu::DeviceType::Other => "other",
        };
        let [name, driver] = crate::platform::describe_adapter(&info);
        let (backend, device_type) = (info.backend.to_str().to_owned(), device_type.to_owned());
        Self { name, backend, driver, device_type }
    }

    /// Older lavapipe, such as Debian 12's, compiles the values of uniforms into a shader, and
    /// crashes doing so on some of ours. It leaves storage buffers alone.
    pub(super) fn mishandles_uniforms(&self) -> bool {
        self.lavapipe_version().is_some_and(|major| major < 24)
    }

    /// The variant for CPUs gives a thread more rounds than older lavapipe lets it take, and has
    /// not shown a gain on other software drivers.
    pub(super) fn shader_variant(&self) -> ShaderVariant {
        match self.lavapipe_version() {
            Some(24..) => ShaderVariant::Cpu,
            _ => ShaderVariant::Gpu,
        }
    }

    fn lavapipe_version(&self) -> Option<u32> {
        self.driver.strip_prefix("llvmpipe Mesa ")?.split('.').next()?.parse().ok()
    }

    /// Whether this is a driver that runs on the CPU.
    pub fn is_software(&self) -> bool {
        self.device_type == "cpu"
    }
}

impl std::fmt::Display for Adapter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({}, {})", self.name, self.backend, self.driver)?;
        if self.is_software() {
            write!(f, ", a software driver on the CPU")?;
        }
        Ok(())
    }
}

impl GpuOptions {
    pub(crate) fn instance(&self) -> Result<wgpu::Instance> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        // Validating an indirect call costs a dispatch of its own, and ours come from one helper.
        descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        let mut descriptor = descriptor.with_env();
        if let Some(name) = &self.backend {
            descriptor.backends = match name.to_lowercase().as_str() {
                "vulkan" => wgpu::Backends::VULKAN,
                "metal" => wgpu::Backends::METAL,
                "dx12" => wgpu::Backends::DX12,
                _ => return Err(Error::unknown("backend", name, ["vulkan", "metal", "dx12"])),
            };
        }
        Ok(wgpu::Instance::new(descriptor))
    }

    pub(super) async fn choose(
        &self,
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<wgpu::Adapter> {
        if let Some(wanted) = self.adapter.clone().or(std::env::var("WGPU_ADAPTER_NAME").ok()) {
            return named(instance, &wanted).await;
        }
        let request = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        instance.request_adapter(&request).await.map_err(|_| no_adapter())
    }
}

async fn named(instance: &wgpu::Instance, wanted: &str) -> Result<wgpu::Adapter> {
    let adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
    if adapters.is_empty() {
        return Err(no_adapter());
    }
    let part = wanted.to_lowercase();
    let by_index = wanted.parse().ok().and_then(|index: usize| adapters.get(index));
    // A single digit is an index; a longer number may be a model, such as 4090.
    let is_index = wanted.len() == 1 && wanted.parse::<usize>().is_ok();
    let by_name = adapters.iter().find(|a| a.get_info().name.to_lowercase().contains(&part));
    by_index.or(by_name.filter(|_| !is_index)).cloned().ok_or_else(|| {
        let list = adapters.iter().enumerate();
        let list: String =
            list.map(|(i, a)| format!("\n  {i}: {}", Adapter::describe(a))).collect();
        Error::input(format!("no adapter matches '{wanted}'; this machine has:{list}"))
    })
}

fn no_adapter() -> Error {
    Error::gpu(
        "no GPU adapter found. Install your graphics card's driver, with Vulkan, Metal or \
         DirectX 12. On Debian or Ubuntu, `apt install libvulkan1 mesa-vulkan-drivers` covers AMD \
         and Intel cards, and adds a software driver for machines with no GPU.",
    )
}
