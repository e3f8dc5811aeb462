//! The description of a world's picture.

use serde_json::json;

use super::{Camera, Framing};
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
    /// In all, or for each live member of the population.
    pub(super) vertices: u32,
    per_member_of: Option<Buffer>,
    pub(super) depth: Depth,
}

impl Layer {
    /// A fixed number of vertices.
    pub fn fixed(path: &'static str, scope: &Scope, vertices: u32) -> Self {
        let scope = scope.clone().with("camera", Camera::placeholder());
        Self { path, scope, vertices, per_member_of: None, depth: Depth::Ignore }
    }

    /// So many vertices for each live agent, whose state columns are in scope.
    pub fn each(path: &'static str, scope: &Scope, agents: &Population, vertices: u32) -> Self {
        let layer = Self::fixed(path, &scope.clone().and(agents.state()), vertices);
        Self { per_member_of: Some(agents.roster()), ..layer }
    }

    /// The edges of the box that `grid` covers.
    pub fn box_edges(grid: &Grid) -> Self {
        Self::fixed("render/box_edges", &grid.scope(), 12 * 6).with_depth(Depth::Test)
    }

    pub fn with_depth(self, depth: Depth) -> Self {
        Self { depth, ..self }
    }

    pub fn shader(&self, launch: Launch) -> Result<Shader> {
        Shader::assemble(self.path, &self.scope, launch)
    }

    /// The arguments of an indirect draw, and the kernel that writes them.
    pub(super) fn counter(&self) -> Option<(Buffer, Kernel)> {
        let draw = Buffer::zeroed(&format!("{} draw", self.path), 16);
        let shape = json!({ "vertices": self.vertices });
        let kernel = Scope::default()
            .with("roster", self.per_member_of.clone()?)
            .with("shape", Buffer::uniform(&format!("{} shape", self.path), "Shape", &shape))
            .with("draw", draw.clone())
            .kernel("render/count_vertices", Extent::Groups(1));
        Some((draw, kernel))
    }
}

impl View {
    /// Every shader of the picture, compute and render.
    pub fn shaders(&self, launch: Launch) -> Result<Vec<Shader>> {
        let counters = self.layers.iter().filter_map(Layer::counter);
        let counters = counters.map(|(_, kernel)| kernel.shader(launch));
        let layers = self.layers.iter().map(|layer| layer.shader(launch));
        layers.chain(counters).chain([super::pipeline::encode_shader()]).collect()
    }
}
