//! Records the passes of one frame.

use glam::{UVec2, Vec2};

use super::density_map::MapCells;
use super::pipeline::{self, SCENE_FORMAT};
use super::post_process::{Finish, PostProcess};
use super::{Camera, Colouring, Depth, Layer, Passes, View, culling};
use crate::error::Result;
use crate::gpu::{Bound, Buffer, Dispatch, Memory, Shader};

/// The share of a trail that is left after a step.
const TRAIL_KEPT_PER_STEP: f32 = 0.93;
/// After so many steps, too little is left to see.
pub const TRAIL_STEPS: u64 = 90;

/// The choices that change a picture and never the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    pub colouring: Colouring,
    pub glow: bool,
    pub trails: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { colouring: Colouring::default(), glow: true, trails: false }
    }
}

/// How a picture goes onto its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Showing {
    Alone,
    WithOverlay,
    /// Over what is there.
    Inset,
}

/// A view, compiled and bound to one simulation's buffers.
pub struct Renderer {
    memory: Memory,
    view: View,
    format: wgpu::TextureFormat,
    program: Option<Program>,
    overlay: Option<Draw>,
    post_process: Option<PostProcess>,
    /// What the trails were last drawn with, and at which step.
    trails: Option<(Camera, u64)>,
}

/// The layers, bound for one colour field and one size of buffers.
struct Program {
    sources: (Option<String>, bool),
    /// The bytes of the splats, and the cells of the map.
    sizes: (u64, u32),
    preparation: Vec<Dispatch>,
    kernels: Vec<Dispatch>,
    map_kernels: Vec<Dispatch>,
    draws: Vec<Draw>,
}

struct Draw {
    pipeline: wgpu::RenderPipeline,
    bound: Bound,
    vertices: u32,
    arguments: Option<wgpu::Buffer>,
}

impl Renderer {
    /// `format` is that of the textures that it will show on, and is not an sRGB one.
    pub fn new(memory: &Memory, view: &View, format: wgpu::TextureFormat) -> Self {
        let (program, overlay, post_process, trails) = (None, None, None, None);
        Self {
            memory: memory.clone(),
            view: view.clone(),
            format,
            program,
            overlay,
            post_process,
            trails,
        }
    }

    /// Goes on with a world whose buffers have changed.
    pub fn adopt(&mut self, memory: &Memory, view: &View) {
        (self.memory, self.view, self.program) = (memory.clone(), view.clone(), None);
    }

    /// Goes on with the buffers of a simulation whose parameters changed. The trails stay.
    /// `overlay` is drawn on the display only, with no glow and no trails.
    pub fn rebind(&mut self, memory: &Memory, view: &View, overlay: &Layer) -> Result<()> {
        self.adopt(memory, view);
        self.overlay = Some(Draw::new(memory, overlay, self.format, None)?);
        Ok(())
    }

    /// What its pictures can come back through, at `size`.
    pub fn readback(&self, size: UVec2) -> Result<super::Readback> {
        super::Readback::new(&self.memory, size, self.format)
    }

    /// Draws the world as it will be once the work already submitted is done, which is `step`.
    pub fn draw(
        &mut self,
        passes: &mut Passes<'_>,
        camera: &Camera,
        look: &Look,
        size: UVec2,
        step: u64,
    ) -> Result<()> {
        let splats = culling::splats(if self.view.has_splats() { size } else { UVec2::ONE });
        let cells = MapCells::new(size);
        let sizes = (splats.bytes(), cells.count);
        let program = match self.program.take() {
            Some(p) if p.sources == look.colouring.sources() && p.sizes == sizes => p,
            _ => {
                let buffers: [&Buffer; 5] =
                    [&splats, &cells.sums, &cells.blurred, &cells.blocks, &cells.colours];
                self.memory.provide(&buffers.map(Buffer::clone))?;
                Program::new(&self.memory, &self.view, &look.colouring, &cells, sizes)?
            }
        };
        let mut post_process = match self.post_process.take() {
            Some(post_process) if post_process.size == size => post_process,
            _ => PostProcess::new(&self.memory, size, self.view.has_depth(), self.format)?,
        };
        self.memory.update(&camera.uniform(size.as_vec2()))?;
        if !program.preparation.is_empty() {
            // At once, because the pointer's search goes ahead of the frame and needs its camera.
            let mut encoder = self.memory.gpu().encoder();
            Dispatch::record_all("render/preparation", &program.preparation, &[], &mut encoder);
            self.memory.gpu().queue.submit([encoder.finish()]);
        }
        if let Some(agents) = self.view.agents() {
            self.memory.update(&look.colouring.uniform(agents))?;
        }
        if self.view.has_splats() {
            let pixels = size.element_product().min(splats.bytes() as u32 / 8);
            self.memory.clear(&mut passes.encoder, &splats.with_length(pixels))?;
            self.memory.clear(&mut passes.encoder, &culling::SPLAT_DRAW)?;
        }
        let map = self.view.map().map(|map| map.shape(camera, size));
        map.iter().try_for_each(|shape| self.memory.update(&shape.uniform()))?;
        let mut map_kernels = &[][..];
        if let Some(shape) = map.filter(|shape| shape.share > 0.0) {
            let sums = cells.sums.with_length(1 + shape.cells.element_product());
            self.memory.clear(&mut passes.encoder, &sums)?;
            map_kernels = &program.map_kernels;
        }
        passes.compute(program.kernels.iter().chain(map_kernels));

        let [r, g, b] = self.view.background;
        let background = Some(wgpu::Color { r, g, b, a: 1.0 });
        let mut pass = passes.render(
            "render/scene",
            &post_process.scene,
            post_process.depth.as_ref(),
            background,
        );
        program.draws.iter().for_each(|draw| draw.record(&mut pass));
        drop(pass);

        let finish = self.finish(camera, look, size.as_vec2(), step);
        post_process.finish(passes, finish)?;
        (self.program, self.post_process) = (Some(program), Some(post_process));
        Ok(())
    }

    fn finish(&mut self, camera: &Camera, look: &Look, viewport: Vec2, step: u64) -> Finish {
        let is_luminous = self.view.is_luminous();
        let (has_trails, has_glow) = (look.trails && is_luminous, look.glow && is_luminous);
        let mut finish = Finish {
            has_trails: has_trails.into(),
            has_glow: has_glow.into(),
            period: camera.period().map_or(Vec2::ONE, |period| {
                (period / (camera.pixel_size(viewport) * viewport)).min(Vec2::ONE)
            }),
            ..Finish::default()
        };
        let last = std::mem::replace(&mut self.trails, has_trails.then_some((*camera, step)));
        if let Some((before, then)) = last
            && let Some((scale, shift)) = camera.seen_by(&before, viewport)
        {
            finish.trail_kept = TRAIL_KEPT_PER_STEP.powf(step.saturating_sub(then) as f32);
            (finish.trail_scale, finish.trail_shift) = (scale, shift);
        }
        finish
    }

    /// Shows what was last drawn in the middle of the rectangle at `corner`.
    pub fn show(
        &self,
        passes: &mut Passes<'_>,
        target: &wgpu::Texture,
        corner: UVec2,
        size: UVec2,
        showing: Showing,
    ) -> Result<()> {
        let whole = UVec2::new(target.width(), target.height());
        let view = target.create_view(&Default::default());
        let (name, background) = match showing {
            Showing::Inset => ("render/inset", None),
            _ => ("render/encode", Some(wgpu::Color::BLACK)),
        };
        let mut pass = passes.render(name, &view, None, background);
        let room = size.min(whole.saturating_sub(corner)).as_vec2();
        let Some(post_process) = self.post_process.as_ref().filter(|_| room.min_element() > 0.0)
        else {
            return Ok(());
        };
        let size = post_process.fitted(room);
        let corner = corner.as_vec2() + (room - size) / 2.0;
        pass.set_viewport(corner.x, corner.y, size.x, size.y, 0.0, 1.0);
        post_process.encode(&mut pass)?;
        self.overlay
            .iter()
            .filter(|_| showing == Showing::WithOverlay)
            .for_each(|draw| draw.record(&mut pass));
        Ok(())
    }
}

impl Program {
    fn new(
        memory: &Memory,
        view: &View,
        colouring: &Colouring,
        cells: &MapCells,
        sizes: (u64, u32),
    ) -> Result<Self> {
        let layers = view.drawn(colouring);
        let kernels: Vec<_> = layers.iter().flat_map(Layer::kernels).collect();
        let draw = |layer: &Layer| {
            Draw::new(memory, layer, SCENE_FORMAT, view.has_depth().then_some(layer.depth))
        };
        Ok(Self {
            sources: colouring.sources(),
            sizes,
            preparation: Dispatch::all(memory, &view.preparation)?,
            kernels: Dispatch::all(memory, &kernels)?,
            map_kernels: Dispatch::all(memory, &view.map_kernels(colouring, cells))?,
            draws: layers.iter().map(draw).collect::<Result<_>>()?,
        })
    }
}

impl Draw {
    fn new(
        memory: &Memory,
        layer: &Layer,
        format: wgpu::TextureFormat,
        depth: Option<Depth>,
    ) -> Result<Self> {
        let shader = Shader::assemble(&layer.program, memory.gpu().config)?;
        let bound = Bound::new(memory, &shader, wgpu::ShaderStages::VERTEX_FRAGMENT)?;
        Ok(Self {
            pipeline: pipeline::layer(memory.gpu(), &shader, &bound, format, depth)?,
            bound,
            vertices: layer.vertices,
            arguments: layer.arguments.as_ref().map(|b| memory.get(b).cloned()).transpose()?,
        })
    }

    fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, self.bound.group(), &[]);
        match &self.arguments {
            Some(arguments) => pass.draw_indirect(arguments, 0),
            None => pass.draw(0..self.vertices, 0..1),
        }
    }
}
