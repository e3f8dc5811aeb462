//! Asks the native API how much memory a GPU has, which wgpu does not report.

/// The budget where the driver does not say.
const ASSUMED_BUDGET: u64 = 4_000_000_000;

/// The bytes that one simulation may take. A fifth is left to the desktop and the picture.
pub fn budget(adapter: &wgpu::Adapter) -> u64 {
    let reported = match adapter.get_info().backend {
        #[cfg(any(windows, target_os = "linux"))]
        wgpu::Backend::Vulkan => largest_heap(adapter),
        #[cfg(windows)]
        wgpu::Backend::Dx12 => video_memory(adapter),
        #[cfg(target_os = "macos")]
        wgpu::Backend::Metal => working_set(adapter),
        _ => None,
    };
    // A budget of zero would refuse every world, so it counts as no answer.
    reported.filter(|&bytes| bytes > 0).map_or(ASSUMED_BUDGET, |bytes| bytes / 5 * 4)
}

#[cfg(any(windows, target_os = "linux"))]
fn largest_heap(adapter: &wgpu::Adapter) -> Option<u64> {
    // SAFETY: the handles are only read, while the guard that keeps them alive is held.
    let memory = unsafe {
        let vulkan = adapter.as_hal::<wgpu::hal::api::Vulkan>()?;
        let instance = vulkan.shared_instance().raw_instance();
        instance.get_physical_device_memory_properties(vulkan.raw_physical_device())
    };
    let heaps = memory.memory_heaps_as_slice().iter();
    let local = heaps.filter(|heap| heap.flags.contains(ash::vk::MemoryHeapFlags::DEVICE_LOCAL));
    local.map(|heap| heap.size).max()
}

/// What Windows grants this process now. An integrated GPU counts shared memory as local.
#[cfg(windows)]
fn video_memory(adapter: &wgpu::Adapter) -> Option<u64> {
    use windows::Win32::Graphics::Dxgi::DXGI_MEMORY_SEGMENT_GROUP_LOCAL;

    // SAFETY: the adapter is only queried, while the guard that keeps it alive is held.
    let dx12 = unsafe { adapter.as_hal::<wgpu::hal::api::Dx12>() }?;
    let memory = dx12.raw_adapter().query_video_memory_info(DXGI_MEMORY_SEGMENT_GROUP_LOCAL);
    Some(memory.ok()?.Budget)
}

/// What Metal can hold without paging: on Apple silicon, a share of the machine's memory.
#[cfg(target_os = "macos")]
fn working_set(adapter: &wgpu::Adapter) -> Option<u64> {
    use objc2_metal::MTLDevice;

    // SAFETY: the device is only queried, while the guard that keeps it alive is held.
    let metal = unsafe { adapter.as_hal::<wgpu::hal::api::Metal>() }?;
    Some(metal.raw_device().recommendedMaxWorkingSetSize())
}
