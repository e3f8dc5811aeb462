//! The window's surface, and egui's picture on top.

use std::sync::Arc;

use winit::window::Window;

use super::settings::Settings;
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::platform::window::create_surface;
use crate::render::Passes;

const MAX_FAILURES: u32 = 250;

pub struct Screen {
    pub gpu: Gpu,
    surface: wgpu::Surface<'static>,
    instance: wgpu::Instance,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    /// How many times in a row the surface could not be configured.
    failures: u32,
    painter: egui_wgpu::Renderer,
    unused_textures: Vec<egui::TextureId>,
    pub window: Arc<Window>,
}

impl Screen {
    pub async fn open(window: Arc<Window>, settings: &Settings) -> Result<Self> {
        let instance = settings.gpu.instance()?;
        let surface = create_surface(&instance, &window)?;
        let gpu = Gpu::open(&settings.gpu, &instance, Some(&surface)).await?;

        let cannot_show =
            || Error::gpu(format!("{} cannot draw to this window", gpu.adapter().name));
        let mut configuration =
            surface.get_default_config(&gpu.native, 1, 1).ok_or_else(cannot_show)?;
        // egui and the renderer both write sRGB values themselves.
        let formats = surface.get_capabilities(&gpu.native).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        // The first is the one that the display prefers.
        configuration.format =
            formats.into_iter().find(|format| plain.contains(format)).ok_or_else(cannot_show)?;
        configuration.present_mode = if settings.vsync {
            wgpu::PresentMode::AutoVsync
        } else {
            wgpu::PresentMode::AutoNoVsync
        };
        let painter =
            egui_wgpu::Renderer::new(&gpu.device, configuration.format, Default::default());
        Ok(Self {
            gpu,
            surface,
            instance,
            configuration,
            is_configured: false,
            failures: 0,
            painter,
            unused_textures: Vec::new(),
            window,
        })
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format
    }

    /// The texture of the next frame, or `None` when there is nothing to draw to just now.
    pub fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        use wgpu::CurrentSurfaceTexture as Current;
        let longest = self.gpu.device.limits().max_texture_dimension_2d;
        let size = self.window.inner_size();
        let size = [size.width, size.height].map(|side| side.min(longest));
        if size.contains(&0) {
            return Ok(None);
        }
        if !self.is_configured || size != [self.configuration.width, self.configuration.height] {
            [self.configuration.width, self.configuration.height] = size;
            let configured = self.gpu.create("the window's surface", |device| {
                self.surface.configure(device, &self.configuration)
            });
            // It also fails if another thread submits work meanwhile, so later frames try again.
            self.is_configured = configured.is_ok();
            self.failures = if self.is_configured { 0 } else { self.failures + 1 };
            if !self.is_configured {
                return if self.failures < MAX_FAILURES { self.gpu.check() } else { configured }
                    .map(|()| None);
            }
        }
        match self.surface.get_current_texture() {
            Current::Success(texture) => return Ok(Some(texture)),
            Current::Suboptimal(texture) => {
                self.is_configured = false;
                return Ok(Some(texture));
            }
            Current::Timeout | Current::Occluded => {}
            Current::Outdated | Current::Validation => self.is_configured = false,
            Current::Lost => {
                self.surface = create_surface(&self.instance, &self.window)?;
                self.is_configured = false;
            }
        }
        self.gpu.check().map(|()| None)
    }

    /// Records egui's output over what is in `target`, as the frame's last pass.
    pub fn paint(
        &mut self,
        passes: &mut Passes<'_>,
        target: &wgpu::Texture,
        context: &egui::Context,
        mut output: egui::FullOutput,
    ) {
        let Gpu { device, queue, .. } = &self.gpu;
        // The last frame, which may have used them, has been submitted.
        self.unused_textures.drain(..).for_each(|id| self.painter.free_texture(&id));
        self.unused_textures.extend(output.textures_delta.free.drain());
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.painter.update_texture(device, queue, id, delta));
        }
        let meshes = context.tessellate(output.shapes, output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [target.width(), target.height()],
            pixels_per_point: output.pixels_per_point,
        };
        // Only paint callbacks return command buffers, and there are none.
        self.painter.update_buffers(device, queue, &mut passes.encoder, &meshes, &screen);
        let pass = passes.render("interface", &target.create_view(&Default::default()), None, None);
        self.painter.render(&mut pass.forget_lifetime(), &meshes, &screen);
    }

    pub fn present(&self, frame: wgpu::SurfaceTexture) {
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
    }
}
