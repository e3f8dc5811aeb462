//! Records the passes of a frame, each between two timestamps where there is a timer.

use crate::gpu::{Dispatch, Gpu, PassTimer};

pub struct Passes<'a> {
    pub encoder: wgpu::CommandEncoder,
    timer: Option<&'a PassTimer>,
    count: u32,
}

impl<'a> Passes<'a> {
    /// What a timer needs room for.
    pub const MOST: u32 = 12;

    pub fn new(gpu: &Gpu, timer: Option<&'a PassTimer>) -> Self {
        Self { encoder: gpu.encoder(), timer, count: 0 }
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    fn timestamps(&mut self) -> Option<wgpu::ComputePassTimestampWrites<'a>> {
        self.count += 1;
        self.timer.map(|timer| timer.compute_pass(self.count - 1))
    }

    pub fn compute(&mut self, dispatches: &[Dispatch]) {
        if dispatches.is_empty() {
            return;
        }
        let descriptor =
            wgpu::ComputePassDescriptor { label: None, timestamp_writes: self.timestamps() };
        let mut pass = self.encoder.begin_compute_pass(&descriptor);
        dispatches.iter().for_each(|dispatch| dispatch.record(&mut pass));
    }

    /// Without a `background`, the pass draws over what is there.
    pub fn render(
        &mut self,
        colour: &wgpu::TextureView,
        depth: Option<&wgpu::TextureView>,
        background: Option<wgpu::Color>,
    ) -> wgpu::RenderPass<'_> {
        let timestamp_writes = self.timestamps().map(|writes| wgpu::RenderPassTimestampWrites {
            query_set: writes.query_set,
            beginning_of_pass_write_index: writes.beginning_of_pass_write_index,
            end_of_pass_write_index: writes.end_of_pass_write_index,
        });
        self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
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
