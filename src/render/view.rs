//! The description of a world's picture.

use glam::UVec2;
use serde_json::json;

use super::sieve::{self, Sieve};
use super::{Camera, Colouring, Framing, film};
use crate::engine::{Grid, Population};
use crate::error::Result;
use crate::gpu::{Buffer, Extent, Kernel, Launch, Scope, Shader};

#[derive(Clone, Debug)]
pub struct View {
    pub framing: Framing,
    /// In linear light.
    pub background: [f64; 3],
    /// Drawn in order, each blended over the last with premultiplied alpha.
    pub layers: Vec<Layer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Ignore,
    /// Hidden by what is nearer, but hides nothing.
    Test,
    Write,
}

/// One draw, with no vertex buffers: the shader's `vertex` builds triangles from storage.
#[derive(Clone, Debug)]
pub struct Layer {
    path: &'static str,
    scope: Scope,
    /// In all, or for each item.
    pub(super) vertices: u32,
    pub(super) population: Option<Population>,
    sieve: Option<Sieve>,
    preparation: Option<Kernel>,
    pub(super) depth: Depth,
    pub(super) is_luminous: bool,
    /// The arguments of an indirect draw.
    pub(super) arguments: Option<Buffer>,
}

impl Layer {
    /// A fixed number of vertices.
    pub fn fixed(path: &'static str, scope: &Scope, vertices: u32) -> Self {
        Self {
            path,
            scope: scope.clone().and(Camera::scope()).and(Colouring::palette()),
            vertices,
            population: None,
            sieve: None,
            preparation: None,
            depth: Depth::Ignore,
            is_luminous: false,
            arguments: None,
        }
    }

    /// So many vertices for each live agent, whose state columns are in scope. The shader may pass
    /// an agent's colour through `agent_colour` in `render/colouring.wgsl`.
    pub fn each(path: &'static str, scope: &Scope, agents: &Population, vertices: u32) -> Self {
        let scope = scope.clone().and(agents.state()).and(Colouring::default().scope(agents));
        let layer = Self::fixed(path, &scope, vertices).indirect(path);
        Self { population: Some(agents.clone()), ..layer }
    }

    /// The edges of the box that `grid` covers.
    pub fn box_edges(grid: &Grid) -> Self {
        Self::fixed("render/box_edges", &grid.scope(), 12 * 6).with_depth(Depth::Test)
    }

    pub fn with_depth(self, depth: Depth) -> Self {
        Self { depth, ..self }
    }

    /// Bright things on a dark ground. A view with such a layer has glow, and can have trails.
    pub fn luminous(self) -> Self {
        Self { is_luminous: true, ..self }
    }

    /// Draws the vertices only for the items in view and over a pixel in size, which the shader
    /// finds in `visible`. Smaller ones become dots. The file `dots` defines `dot_of`, as
    /// `render/dot.wgsl` describes, for at most `capacity` items.
    pub fn sieved(self, dots: &'static str, capacity: u32) -> Self {
        let name = self.path;
        self.with_sieve(Sieve { name, dots, capacity, splats: true })
    }

    /// As [`Self::sieved`], but nothing becomes a dot. `name` tells like layers apart.
    pub fn culled(self, name: &'static str, dots: &'static str, capacity: u32) -> Self {
        self.with_sieve(Sieve { name, dots, capacity, splats: false })
    }

    fn with_sieve(self, sieve: Sieve) -> Self {
        let (scope, name) = (self.scope.clone().with("visible", sieve.visible()), sieve.name);
        Self { scope, sieve: Some(sieve), ..self.indirect(name) }
    }

    fn indirect(self, name: &str) -> Self {
        Self { arguments: Some(Buffer::zeroed(&format!("{name} draw"), 16)), ..self }
    }

    /// Runs `kernel` in each frame, before those of this and later layers.
    pub fn prepared_by(self, kernel: Kernel) -> Self {
        Self { preparation: Some(kernel), ..self }
    }

    fn splats(&self) -> bool {
        self.sieve.as_ref().is_some_and(|sieve| sieve.splats)
    }

    pub fn shader(&self, launch: Launch) -> Result<Shader> {
        Shader::assemble(self.path, &self.scope, launch)
    }

    pub(super) fn kernels(&self) -> Vec<Kernel> {
        self.preparation.iter().cloned().chain(self.counting()).collect()
    }

    /// The kernels that write [`Self::arguments`].
    fn counting(&self) -> Vec<Kernel> {
        let Some(draw) = self.arguments.clone() else { return Vec::new() };
        match (&self.sieve, &self.population) {
            (Some(sieve), population) => {
                let scope = self.scope.clone().and(self.splat_scope()).with("draw", draw);
                sieve.kernels(scope, population.as_ref(), self.vertices)
            }
            (None, Some(agents)) => {
                let shape = json!({ "vertices": self.vertices });
                let shape = Buffer::uniform(&format!("{} shape", self.path), "Shape", &shape);
                let scope = Scope::default().with("roster", agents.roster()).with("shape", shape);
                vec![scope.with("draw", draw).kernel("render/count_vertices", Extent::Groups(1))]
            }
            (None, None) => Vec::new(),
        }
    }

    /// The renderer puts a buffer of the picture's size in the place of `splats`.
    fn splat_scope(&self) -> Scope {
        Scope::default()
            .with("splats", sieve::splats(UVec2::ONE))
            .with("splat_draw", sieve::splat_draw())
            .define(format!("const SOLID = {};", self.depth == Depth::Write))
    }
}

impl View {
    /// The layers as they are drawn: coloured, and with the dots under the first sieved one.
    pub(super) fn drawn(&self, colouring: &Colouring) -> Vec<Layer> {
        let mut layers = self.layers.clone();
        for layer in &mut layers {
            if let Some(agents) = &layer.population {
                layer.scope = layer.scope.clone().and(colouring.scope(agents));
            }
        }
        if let Some(first) = layers.iter().position(Layer::splats) {
            let (path, depth) = match layers[first].depth {
                Depth::Write => ("render/splats_solid", Depth::Write),
                _ => ("render/splats_soft", Depth::Ignore),
            };
            let dots = Layer::fixed(path, &layers[first].splat_scope(), 3).with_depth(depth);
            layers.insert(first, Layer { arguments: Some(sieve::splat_draw()), ..dots });
        }
        layers
    }

    pub(super) fn is_sieved(&self) -> bool {
        self.layers.iter().any(Layer::splats)
    }

    pub(super) fn has_depth(&self) -> bool {
        self.layers.iter().any(|layer| layer.depth != Depth::Ignore)
    }

    pub fn is_luminous(&self) -> bool {
        self.layers.iter().any(|layer| layer.is_luminous)
    }

    /// Every shader of the picture, compute and render.
    pub fn shaders(&self, launch: Launch) -> Result<Vec<Shader>> {
        let layers = self.drawn(&Colouring::default());
        let kernels = layers.iter().flat_map(Layer::kernels).map(|kernel| kernel.shader(launch));
        let draws = layers.iter().map(|layer| layer.shader(launch));
        draws.chain(kernels).chain(film::PASSES.map(film::shader)).collect()
    }
}
