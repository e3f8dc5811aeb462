//! Asks the native API how much memory a GPU has, which wgpu does not report.

/// The budget where the driver does not say.
const ASSUMED_BUDGET: u64 = 4_000_000_000;

/// The bytes that one simulation may take. A fifth is left to the desktop and the picture.
pub fn budget(adapter: &wgpu::Adapter) -> u64 {
    largest_heap(adapter).map_or(ASSUMED_BUDGET, |bytes| bytes / 5 * 4)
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

#[cfg(not(any(windows, target_os = "linux")))]
fn largest_heap(_: &wgpu::Adapter) -> Option<u64> {
    None
}
