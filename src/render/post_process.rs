//! The textures that a scene is drawn into, and the whole-picture passes that finish it: trails,
//! glow, and the encoding for a display.

use std::sync::LazyLock;

use encase::ShaderType;
use glam::{UVec2, Vec2};

use super::Passes;
use super::pipeline::{self, DEPTH_FORMAT, SCENE_FORMAT};
use crate::error::Result;
use crate::gpu::{Bindings, KernelConfig, Memory, Program, Shader, Uniform};

pub const PASSES: [&str; 5] = [
    "render/trails",
    "render/glow_gather",
    "render/glow_across",
    "render/glow_down",
    "render/encode",
];
/// Glow is worked out at this many times fewer pixels per axis.
const GLOW_SHRINK: u32 = 4;

/// The uniform of `render/post_process.wgsl`.
#[derive(Clone, Copy, Debug, Default, ShaderType)]
pub struct Finish {
    /// Where a point of this frame lay in the last: its `uv` times the scale, plus the shift.
    pub trail_shift: Vec2,
    /// The size in `uv` after which the picture repeats. With 1 it does not.
    pub period: Vec2,
    pub trail_scale: f32,
    /// The share of the last frame's trails that is left.
    pub trail_kept: f32,
    /// 1 or 0.
    pub has_trails: u32,
    pub has_glow: u32,
}

impl Finish {
    fn uniform(&self) -> Uniform<Self> {
        static FINISH: LazyLock<Uniform<Finish>> =
            LazyLock::new(|| Uniform::new("finish", &Finish::default()));
        FINISH.holding(self)
    }
}

pub fn program(path: &'static str) -> Program {
    Bindings::default().with("finish", &Finish::default().uniform()).program(path)
}

pub struct PostProcess {
    pub size: UVec2,
    pub scene: wgpu::TextureView,
    pub depth: Option<wgpu::TextureView>,
    /// The first holds the newest. They are one pixel until trails are asked for.
    trails: [wgpu::TextureView; 2],
    glow: [wgpu::TextureView; 2],
    sampler: wgpu::Sampler,
    layout: wgpu::BindGroupLayout,
    /// In the order of [`PASSES`].
    pipelines: Vec<wgpu::RenderPipeline>,
    memory: Memory,
}

impl PostProcess {
    /// `format` is that of the textures that it will be shown on.
    pub fn new(
        memory: &Memory,
        size: UVec2,
        has_depth: bool,
        format: wgpu::TextureFormat,
    ) -> Result<Self> {
        let gpu = memory.gpu();
        let layout = gpu.create("the picture", layout)?;
        let pipeline = |(index, path): (usize, &'static str)| {
            let format = if index + 1 == PASSES.len() { format } else { SCENE_FORMAT };
            let shader = Shader::assemble(&program(path), KernelConfig::default())?;
            pipeline::whole_picture(gpu, &shader, &layout, format)
        };
        let pipelines = PASSES.into_iter().enumerate().map(pipeline).collect::<Result<_>>()?;
        let memory = Memory::new(gpu, std::slice::from_ref(&Finish::default().uniform()))?;
        gpu.create("the picture", |device| Self {
            size,
            scene: target(device, size, SCENE_FORMAT),
            depth: has_depth.then(|| target(device, size, DEPTH_FORMAT)),
            trails: pair(device, UVec2::ONE),
            glow: pair(device, (size + GLOW_SHRINK - 1) / GLOW_SHRINK),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            layout,
            pipelines,
            memory,
        })
    }

    /// Adds the trails and the glow of what has been drawn into `scene`.
    pub fn finish(&mut self, passes: &mut Passes<'_>, finish: Finish) -> Result<()> {
        self.memory.update(&finish.uniform())?;
        if finish.has_trails == 1 {
            if self.trails[0].texture().size() != self.scene.texture().size() {
                self.trails =
                    self.memory.gpu().create("trails", |device| pair(device, self.size))?;
            }
            self.trails.swap(0, 1);
            self.step(passes, 0, &self.trails[1], &self.glow[0], &self.trails[0])?;
        }
        if finish.has_glow == 1 {
            let [wide, narrow] = &self.glow;
            self.step(passes, 1, &self.trails[0], narrow, wide)?;
            self.step(passes, 2, &self.trails[0], wide, narrow)?;
            self.step(passes, 3, &self.trails[0], narrow, wide)?;
        }
        Ok(())
    }

    fn step(
        &self,
        passes: &mut Passes<'_>,
        index: usize,
        trails: &wgpu::TextureView,
        glow: &wgpu::TextureView,
        target: &wgpu::TextureView,
    ) -> Result<()> {
        let mut pass = passes.render(PASSES[index], target, None, Some(wgpu::Color::BLACK));
        self.cover(&mut pass, index, trails, glow)
    }

    /// Encodes the finished picture into the viewport of `pass`.
    pub fn encode(&self, pass: &mut wgpu::RenderPass<'_>) -> Result<()> {
        self.cover(pass, 4, &self.trails[0], &self.glow[0])
    }

    /// The largest size with the picture's shape that fits in `room`.
    pub fn fitted(&self, room: Vec2) -> Vec2 {
        (self.size.as_vec2() * (room / self.size.as_vec2()).min_element()).min(room)
    }

    fn cover(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        index: usize,
        trails: &wgpu::TextureView,
        glow: &wgpu::TextureView,
    ) -> Result<()> {
        use wgpu::BindingResource::{Sampler, TextureView};
        let resources = [
            self.memory.get(&Finish::default().uniform())?.as_entire_binding(),
            Sampler(&self.sampler),
            TextureView(&self.scene),
            TextureView(trails),
            TextureView(glow),
        ];
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = resources.into_iter().zip(0..).map(entry).collect();
        let group = wgpu::BindGroupDescriptor {
            label: Some(PASSES[index]),
            layout: &self.layout,
            entries: &entries,
        };
        pass.set_pipeline(&self.pipelines[index]);
        pass.set_bind_group(0, &self.memory.gpu().device.create_bind_group(&group), &[]);
        pass.draw(0..3, 0..1);
        Ok(())
    }
}

fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let texture = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let uniform = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    let visibility = wgpu::ShaderStages::FRAGMENT;
    let entry = |(ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> =
        [uniform, sampler, texture, texture, texture].into_iter().zip(0..).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("post-process"),
        entries: &entries,
    })
}

fn pair(device: &wgpu::Device, size: UVec2) -> [wgpu::TextureView; 2] {
    [(); 2].map(|()| target(device, size, SCENE_FORMAT))
}

fn target(device: &wgpu::Device, size: UVec2, format: wgpu::TextureFormat) -> wgpu::TextureView {
    texture(device, size, format, wgpu::TextureUsages::TEXTURE_BINDING)
        .create_view(&Default::default())
}

/// A texture to draw into, which may also be used for `usage`.
pub(super) fn texture(
    device: &wgpu::Device,
    size: UVec2,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("picture"),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    })
}
