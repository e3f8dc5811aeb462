//! A kernel compiled for a device and bound to its buffers.

use super::{Extent, Gpu, Kernel, Memory, Shader};
use crate::error::Result;

/// A shader's bind group, and the means to build a pipeline that fits it.
pub struct Bound {
    pub group: wgpu::BindGroup,
    layout: wgpu::BindGroupLayout,
}

impl Bound {
    pub fn new(memory: &Memory, shader: &Shader, stages: wgpu::ShaderStages) -> Result<Self> {
        let (mut slots, mut entries) = (Vec::new(), Vec::new());
        for ((buffer, ty), binding) in shader.bindings.iter().zip(0..) {
            slots.push(wgpu::BindGroupLayoutEntry {
                binding,
                visibility: stages,
                ty: wgpu::BindingType::Buffer {
                    ty: *ty,
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
                count: None,
            });
            let resource = memory.get(buffer)?.as_entire_binding();
            entries.push(wgpu::BindGroupEntry { binding, resource });
        }
        let label = Some(shader.path);
        memory.gpu().create(shader.path, |device| {
            let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label,
                entries: &slots,
            });
            let descriptor =
                wgpu::BindGroupDescriptor { label, layout: &layout, entries: &entries };
            Self { group: device.create_bind_group(&descriptor), layout }
        })
    }

    /// Compiles the shader. Call it inside [`Gpu::create`].
    pub fn compile(
        &self,
        gpu: &Gpu,
        shader: &Shader,
    ) -> (wgpu::ShaderModule, wgpu::PipelineLayout) {
        let label = Some(shader.path);
        let dirtied = gpu.guarded.then(|| super::dirt::with_dirty_workgroup(&shader.source));
        let source = dirtied.flatten().unwrap_or_else(|| shader.source.clone());
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let descriptor = wgpu::ShaderModuleDescriptor { label, source };
        let checks = if gpu.guarded {
            wgpu::ShaderRuntimeChecks::checked()
        } else {
            wgpu::ShaderRuntimeChecks::unchecked()
        };
        // SAFETY: the shaders are our own. Every loop has a bound, and every index is either guarded
        // or follows from the engine's own counts, which the tests verify with the checks on and a
        // canary past each buffer.
        let module = unsafe { gpu.device.create_shader_module_trusted(descriptor, checks) };
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&self.layout)],
            immediate_size: 0,
        });
        (module, layout)
    }
}

pub struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
    size: Size,
    /// See [`Kernel::one_slice`].
    pub one_slice: Vec<Dispatch>,
}

enum Size {
    Direct([u32; 3]),
    Indirect(wgpu::Buffer, u64),
}

impl Dispatch {
    pub fn new(memory: &Memory, kernel: &Kernel) -> Result<Self> {
        let gpu = memory.gpu();
        let shader = kernel.shader(gpu.launch)?;
        let bound = Bound::new(memory, &shader, wgpu::ShaderStages::COMPUTE)?;
        let pipeline = gpu.compute_pipelines.get_or_build(&shader.source, || {
            gpu.create(shader.path, |device| {
                let (module, layout) = bound.compile(gpu, &shader);
                device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(shader.path),
                    layout: Some(&layout),
                    module: &module,
                    entry_point: Some("main"),
                    compilation_options: wgpu::PipelineCompilationOptions {
                        // FXC takes a minute over the code that would do it, and some drivers
                        // leave out its barrier. Each kernel clears what it needs.
                        zero_initialize_workgroup_memory: false,
                        ..Default::default()
                    },
                    cache: None,
                })
            })
        })?;
        let size = match &kernel.extent {
            Extent::Items(items) => Size::Direct(gpu.launch.cover(*items)),
            Extent::Groups(groups) => Size::Direct(gpu.launch.fold(*groups)),
            Extent::Indirect(buffer, offset) => {
                Size::Indirect(memory.get(buffer)?.clone(), *offset)
            }
        };
        let one_slice = Self::all(memory, &kernel.one_slice)?;
        Ok(Self { pipeline, group: bound.group, size, one_slice })
    }

    pub fn all<'a>(
        memory: &Memory,
        kernels: impl IntoIterator<Item = &'a Kernel>,
    ) -> Result<Vec<Self>> {
        kernels.into_iter().map(|kernel| Self::new(memory, kernel)).collect()
    }

    /// Records `dispatches` as one untimed pass.
    pub fn record_all(dispatches: &[Self], encoder: &mut wgpu::CommandEncoder) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for dispatch in dispatches {
            dispatch.record(&mut pass);
        }
    }

    pub fn record(&self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        match &self.size {
            Size::Direct([x, y, z]) => pass.dispatch_workgroups(*x, *y, *z),
            Size::Indirect(buffer, offset) => pass.dispatch_workgroups_indirect(buffer, *offset),
        }
    }
}
