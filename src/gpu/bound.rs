//! A shader's buffers on a device, as bind groups.

use wgpu::util::DeviceExt;

use super::buffer::Start;
use super::memory::Side;
use super::replication::MAX_UNIFORM_BYTES;
use super::{Gpu, Memory, Shader};
use crate::error::{Error, Result};

/// A shader's bind groups, and the means to build a pipeline that fits them.
pub struct Bound {
    /// One for each way that its sets can stand: a bit for each of `sides`.
    groups: Vec<wgpu::BindGroup>,
    sides: Vec<Side>,
    layout: wgpu::BindGroupLayout,
}

impl Bound {
    pub fn new(memory: &Memory, shader: &Shader, stages: wgpu::ShaderStages) -> Result<Self> {
        let (gpu, label) = (memory.gpu(), Some(shader.path.as_str()));
        let most = gpu.most_storage_buffers();
        if shader.storage_buffers() > most {
            return Err(Error::input(format!(
                "{} needs {} storage buffers, and this GPU binds {most}; \
                 use fewer of lattices, claims, wide arrays and arrays of parameters in one function",
                shader.path,
                shader.storage_buffers()
            )));
        }
        let (mut slots, mut sets, mut choices) = (Vec::new(), Vec::new(), Vec::new());
        for (variable, buffer) in &shader.bindings {
            slots.push(wgpu::BindGroupLayoutEntry {
                binding: variable.number,
                visibility: stages,
                ty: wgpu::BindingType::Buffer {
                    ty: variable.kind,
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
                count: None,
            });
            sets.extend(buffer.sets.filter(|own| !sets.contains(own)));
            let bit = sets.iter().position(|known| Some(*known) == buffer.sets).unwrap_or(0);
            let twins = match buffer.contents().filter(|_| buffer.start == Start::Constant) {
                Some(contents) => constant(gpu, &buffer.label, contents).map(|b| [b.clone(), b])?,
                None => memory.twins(buffer)?.map(Clone::clone),
            };
            // A canary may lie past the most that a uniform binds.
            let size = (variable.kind == wgpu::BufferBindingType::Uniform)
                .then(|| twins[0].size().min(MAX_UNIFORM_BYTES));
            choices.push((variable.number, bit, twins, size.and_then(wgpu::BufferSize::new)));
        }
        let sides = sets.into_iter().map(|sets| memory.side(sets)).collect::<Result<Vec<_>>>()?;
        gpu.create(&shader.path, |device| {
            let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label,
                entries: &slots,
            });
            let group = |swapped: usize| {
                let entries = choices.iter().map(|(binding, bit, twins, size)| {
                    let (buffer, size) = (&twins[swapped >> bit & 1], *size);
                    let part = wgpu::BufferBinding { buffer, offset: 0, size };
                    wgpu::BindGroupEntry {
                        binding: *binding,
                        resource: wgpu::BindingResource::Buffer(part),
                    }
                });
                let entries = &entries.collect::<Vec<_>>();
                device.create_bind_group(&wgpu::BindGroupDescriptor {
                    label,
                    layout: &layout,
                    entries,
                })
            };
            Self { groups: (0..1 << sides.len()).map(group).collect(), sides, layout }
        })
    }

    /// The group for work that is recorded now.
    pub fn group(&self) -> &wgpu::BindGroup {
        &self.groups[self.sides.iter().rev().fold(0, |bits, side| bits << 1 | side.index())]
    }

    /// Compiles the shader. Call it inside [`Gpu::create`].
    pub fn compile(
        &self,
        gpu: &Gpu,
        shader: &Shader,
    ) -> (wgpu::ShaderModule, wgpu::PipelineLayout) {
        let label = Some(shader.path.as_str());
        let needs_rewriting = shader.is_checked && gpu.adapter().backend == "dx12";
        let rewritten = needs_rewriting.then(|| super::fxc::rewritten(&shader.source)).flatten();
        let text = rewritten.as_deref().unwrap_or(&shader.source);
        let dirtied = gpu.guarded.then(|| super::dirt::with_dirty_workgroup(text)).flatten();
        let source = wgpu::ShaderSource::Wgsl(dirtied.as_deref().unwrap_or(text).into());
        let descriptor = wgpu::ShaderModuleDescriptor { label, source };
        let checks = if gpu.guarded {
            wgpu::ShaderRuntimeChecks::checked()
        } else if shader.is_checked {
            wgpu::ShaderRuntimeChecks {
                force_loop_bounding: false,
                ..wgpu::ShaderRuntimeChecks::checked()
            }
        } else {
            wgpu::ShaderRuntimeChecks::unchecked()
        };
        // SAFETY: every loop has a bound; those of a world file get a budget of rounds. A user's
        // code has its indices checked. In our own, every index is either guarded or follows from
        // the engine's counts, which the tests verify with the checks on and a canary past each buffer.
        let module = unsafe { gpu.device.create_shader_module_trusted(descriptor, checks) };
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&self.layout)],
            immediate_size: 0,
        });
        (module, layout)
    }
}

fn constant(gpu: &Gpu, label: &str, contents: &[u8]) -> Result<wgpu::Buffer> {
    let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE;
    // A browser binds a uniform only in units of 16 bytes.
    let contents = &[contents, &[0; 16]].concat()[..contents.len().next_multiple_of(16)];
    let descriptor = wgpu::util::BufferInitDescriptor { label: Some(label), contents, usage };
    gpu.create(label, |device| device.create_buffer_init(&descriptor))
}
