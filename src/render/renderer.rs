//! Records the passes of one frame.

use glam::UVec2;

use super::pipeline::{self, DEPTH_FORMAT, SCENE_FORMAT};
use super::{Camera, View};
use crate::error::Result;
use crate::gpu::{Bound, Dispatch, Gpu, Memory};

/// A view, compiled and bound to one simulation's buffers.
pub struct Renderer {
    memory: Memory,
    background: wgpu::Color,
    has_depth: bool,
    counters: Vec<Dispatch>,
    draws: Vec<Draw>,
    encode: wgpu::RenderPipeline,
    scene: Option<Scene>,
}

struct Draw {
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
    vertices: u32,
    arguments: Option<wgpu::Buffer>,
}

/// The textures that the layers are drawn into.
struct Scene {
    size: UVec2,
    colour: wgpu::TextureView,
    depth: Option<wgpu::TextureView>,
    as_input: wgpu::BindGroup,
}

impl Renderer {
    /// `format` is that of the textures that it will draw to, and is not an sRGB one.
    pub fn new(memory: &Memory, view: &View, format: wgpu::TextureFormat) -> Result<Self> {
        let gpu = memory.gpu();
        let has_depth = view.layers.iter().any(|layer| layer.depth != super::Depth::Ignore);
        let (mut counters, mut draws) = (Vec::new(), Vec::new());
        for layer in &view.layers {
            let shader = layer.shader(gpu.launch)?;
            let bound = Bound::new(memory, &shader, wgpu::ShaderStages::VERTEX_FRAGMENT)?;
            let pipeline = pipeline::layer(gpu, &shader, &bound, has_depth.then_some(layer.depth))?;
            let mut arguments = None;
            if let Some((buffer, kernel)) = layer.counter() {
                counters.push(Dispatch::new(memory, &kernel)?);
                arguments = Some(memory.get(&buffer)?.clone());
            }
            draws.push(Draw { pipeline, group: bound.group, vertices: layer.vertices, arguments });
        }
        let [r, g, b] = view.background;
        Ok(Self {
            memory: memory.clone(),
            background: wgpu::Color { r, g, b, a: 1.0 },
            has_depth,
            counters,
            draws,
            encode: pipeline::encode(gpu, format)?,
            scene: None,
        })
    }

    /// Draws the world as it will be once the work already submitted is done.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        camera: &Camera,
        target: &wgpu::Texture,
    ) -> Result<()> {
        let size = UVec2::new(target.width(), target.height());
        let scene = match self.scene.take() {
            Some(scene) if scene.size == size => scene,
            _ => Scene::new(self.memory.gpu(), size, self.has_depth, &self.encode)?,
        };
        self.memory.update(&camera.uniform(size.as_vec2()))?;
        Dispatch::record_all(&self.counters, encoder);

        let mut pass = begin_pass(encoder, &scene.colour, scene.depth.as_ref(), self.background);
        for draw in &self.draws {
            pass.set_pipeline(&draw.pipeline);
            pass.set_bind_group(0, &draw.group, &[]);
            match &draw.arguments {
                Some(arguments) => pass.draw_indirect(arguments, 0),
                None => pass.draw(0..draw.vertices, 0..1),
            }
        }
        drop(pass);

        let target = target.create_view(&Default::default());
        let mut pass = begin_pass(encoder, &target, None, wgpu::Color::BLACK);
        pass.set_pipeline(&self.encode);
        pass.set_bind_group(0, &scene.as_input, &[]);
        pass.draw(0..3, 0..1);
        self.scene = Some(scene);
        Ok(())
    }
}

impl Scene {
    fn new(gpu: &Gpu, size: UVec2, has_depth: bool, encode: &wgpu::RenderPipeline) -> Result<Self> {
        gpu.create("the picture", |device| {
            let view = |format, usage| {
                texture(device, size, format, usage).create_view(&Default::default())
            };
            let colour = view(SCENE_FORMAT, wgpu::TextureUsages::TEXTURE_BINDING);
            let depth = has_depth.then(|| view(DEPTH_FORMAT, wgpu::TextureUsages::empty()));
            let resource = wgpu::BindingResource::TextureView(&colour);
            let as_input = device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("scene"),
                layout: &encode.get_bind_group_layout(0),
                entries: &[wgpu::BindGroupEntry { binding: 0, resource }],
            });
            Self { size, colour, depth, as_input }
        })
    }
}

/// A texture to draw into, which may also be used for `usage`.
pub(super) fn texture(
    device: &wgpu::Device,
    size: UVec2,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    })
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    colour: &wgpu::TextureView,
    depth: Option<&wgpu::TextureView>,
    background: wgpu::Color,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: colour,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(background),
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
        ..Default::default()
    })
}
