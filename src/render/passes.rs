//! Records the passes of a frame, each between two timestamps where there is a timer.

use crate::gpu::{Dispatch, Gpu, PassTimer};

pub struct Passes<'a> {
    pub encoder: wgpu::CommandEncoder,
    timer: Option<&'a PassTimer>,
    /// Of the passes so far.
    pub names: Vec<&'static str>,
}

impl<'a> Passes<'a> {
    /// What a timer needs room for.
    pub const MAX: u32 = 12;

    pub fn new(gpu: &Gpu, timer: Option<&'a PassTimer>) -> Self {
        Self { encoder: gpu.encoder(), timer, names: Vec::new() }
    }

    fn timestamps(&mut self, name: &'static str) -> Option<wgpu::ComputePassTimestampWrites<'a>> {
        self.names.push(name);
        self.timer.map(|timer| timer.compute_pass(self.names.len() as u32 - 1))
    }

    pub fn compute<'d>(&mut self, dispatches: impl Iterator<Item = &'d Dispatch>) {
        let name = "render/culling";
        let descriptor = wgpu::ComputePassDescriptor {
            label: Some(name),
            timestamp_writes: self.timestamps(name),
        };
        let mut pass = self.encoder.begin_compute_pass(&descriptor);
        dispatches.for_each(|dispatch| dispatch.record(&mut pass, &[]));
    }

    /// Without a `background`, the pass draws over what is there.
    pub fn render(
        &mut self,
        name: &'static str,
        colour: &wgpu::TextureView,
        depth: Option<&wgpu::TextureView>,
        background: Option<wgpu::Color>,
    ) -> wgpu::RenderPass<'_> {
        let timestamp_writes =
            self.timestamps(name).map(|writes| wgpu::RenderPassTimestampWrites {
                query_set: writes.query_set,
                beginning_of_pass_write_index: writes.beginning_of_pass_write_index,
                end_of_pass_write_index: writes.end_of_pass_write_index,
            });
        self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(name),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: colour,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: background.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear),
                    store: wgpu::StoreOp::Store,
                },
            })],
            depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            timestamp_writes,
            ..Default::default()
        })
    }
}
