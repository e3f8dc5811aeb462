//! Gets a kernel its storage buffers on Vulkan drivers for which wgpu reports too few.
//!
//! Vulkan limits the sum of a fragment shader's storage buffers, storage textures and targets.
//! wgpu divides that evenly and applies it to every stage, which leaves SwiftShader 10 buffers.
//! teem has no storage textures, so their share goes to the buffers, and the sum stays as it was.

/// The same adapter with up to `wanted` storage buffers, if it had fewer and is a Vulkan one.
#[cfg(any(windows, target_os = "linux"))]
pub fn raised(
    instance: &wgpu::Instance,
    adapter: &wgpu::Adapter,
    wanted: u32,
) -> Option<wgpu::Adapter> {
    use wgpu::hal::api::Vulkan;

    if adapter.limits().max_storage_buffers_per_shader_stage >= wanted {
        return None;
    }
    // SAFETY: the adapter is of this instance, and the handles are only read while they are alive.
    let mut exposed = unsafe {
        let device = adapter.as_hal::<Vulkan>()?.raw_physical_device();
        instance.as_hal::<Vulkan>()?.expose_adapter(device)?
    };
    let native = exposed.adapter.physical_device_capabilities().properties().limits;
    let limits = &mut exposed.capabilities.limits;
    let textures = wgpu::Limits::default().max_storage_textures_per_shader_stage;
    let spare = limits.max_storage_textures_per_shader_stage.checked_sub(textures)?;
    limits.max_storage_textures_per_shader_stage = textures;
    limits.max_storage_buffers_per_shader_stage = (limits.max_storage_buffers_per_shader_stage
        + spare)
        .min(native.max_per_stage_descriptor_storage_buffers)
        .min(native.max_descriptor_set_storage_buffers / 2);
    // SAFETY: it was exposed by this instance, and its limits are within the driver's.
    Some(unsafe { instance.create_adapter_from_hal(exposed) })
}

#[cfg(not(any(windows, target_os = "linux")))]
pub fn raised(_: &wgpu::Instance, _: &wgpu::Adapter, _: u32) -> Option<wgpu::Adapter> {
    None
}
