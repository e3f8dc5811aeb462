//! The description of a world's picture.

use glam::UVec2;

use super::culling::{self, Culling, LayerShape, SPLAT_DRAW};
use super::density_map::MapCells;
use super::{Camera, Colouring, DensityMap, Depth, Framing, post_process};
use crate::engine::{Grid, Population};
use crate::gpu::{Array, Bindings, Buffer, DispatchSize, Kernel, Program};

#[derive(Clone, Debug)]
pub struct View {
    pub framing: Framing,
    /// In linear light.
    pub background: [f64; 3],
    /// Runs before each frame, and may move the camera.
    pub preparation: Vec<Kernel>,
    /// Drawn in order, each blended over the last with premultiplied alpha.
    pub layers: Vec<Layer>,
    /// Whether it is best seen with trails.
    pub wants_trails: bool,
    pub wants_glow: bool,
}

/// One draw, with no vertex buffers: the shader's `vertex` builds triangles from storage.
#[derive(Clone, Debug)]
pub struct Layer {
    pub program: Program,
    /// In all, or for each item.
    pub(super) vertices: u32,
    pub(super) population: Option<Population>,
    /// What is drawn, where that is not the agents themselves.
    items: Option<Population>,
    passes: u32,
    culling: Option<Culling>,
    map: Option<DensityMap>,
    shows_map: bool,
    pub(super) depth: Depth,
    pub(super) is_luminous: bool,
    /// The arguments of an indirect draw.
    pub(super) arguments: Option<Buffer>,
}

impl Layer {
    /// A fixed number of vertices.
    pub fn fixed(path: &'static str, bindings: &Bindings, vertices: u32) -> Self {
        Self {
            program: bindings
                .clone()
                .and(Camera::bindings())
                .and(Colouring::palette())
                .program(path),
            vertices,
            population: None,
            items: None,
            passes: 1,
            culling: None,
            map: None,
            shows_map: false,
            depth: Depth::Ignore,
            is_luminous: false,
            arguments: None,
        }
    }

    /// So many vertices for each live agent, whose columns it is offered. The shader may pass
    /// an agent's colour through `agent_colour` in `render/colouring.wgsl`.
    pub fn each(
        path: &'static str,
        bindings: &Bindings,
        agents: &Population,
        vertices: u32,
    ) -> Self {
        let bindings =
            bindings.clone().and(agents.bindings()).and(Colouring::default().bindings(agents));
        let layer = Self::fixed(path, &bindings, vertices).indirect(path);
        Self { population: Some(agents.clone()), ..layer }
    }

    /// The edges of the box that `grid` covers.
    pub fn box_edges(grid: &Grid) -> Self {
        Self::fixed("render/box_edges", &grid.bindings(), 12 * 6).with_depth(Depth::Test)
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
    pub fn splatted(self, dots: &'static str, capacity: u32) -> Self {
        let name = self.program.path;
        self.with_culling(name, Culling::new(name, dots, capacity, true), capacity)
    }

    /// As [`Self::splatted`], but nothing becomes a dot. `name` labels its buffers.
    pub fn culled(self, name: &str, dots: &'static str, capacity: u32) -> Self {
        self.with_culling(name, Culling::new(name, dots, capacity, false), capacity)
    }

    fn with_culling(self, name: &str, culling: Culling, capacity: u32) -> Self {
        let visible = Buffer::scratch(&format!("{name} visible"), capacity);
        Self { culling: Some(culling), ..self.indirect(name).listed_in(&visible) }
    }

    /// Lists the visible items in `scratch`, which nothing else may use while a frame is drawn.
    pub fn listed_in(mut self, scratch: &Buffer) -> Self {
        self.program.bindings = self.program.bindings.with("visible", scratch);
        self
    }

    /// A culled layer that draws these, such as the agents' links, in place of its agents.
    pub fn of_items(mut self, items: &Population) -> Self {
        self.program.bindings = self.program.bindings.with("counts", &items.counts);
        Self { items: Some(items.clone()), ..self }
    }

    /// A culled layer that draws all its items so many times, as instances.
    pub fn in_passes(self, passes: u32) -> Self {
        Self { passes, ..self }
    }

    fn indirect(self, name: &str) -> Self {
        let arguments = Array::<[u32; 4]>::zeroed(&format!("{name} draw"), 1);
        Self { arguments: Some((*arguments).clone()), ..self }
    }

    /// From afar, the splatted agents of this layer become a map. One layer of a view may.
    pub fn mapped(self, map: DensityMap) -> Self {
        Self { map: Some(map), ..self }
    }

    /// This layer shows that map itself, with `render/density_sample.wgsl`.
    pub fn showing_map(mut self) -> Self {
        self.program.bindings = self.program.bindings.and(MapCells::new(UVec2::ONE).bindings());
        Self { shows_map: true, ..self }
    }

    fn splats(&self) -> bool {
        self.culling.as_ref().is_some_and(|culling| culling.splats)
    }

    /// The kernels that write [`Self::arguments`].
    pub(super) fn kernels(&self) -> Vec<Kernel> {
        let Some(draw) = &self.arguments else { return Vec::new() };
        match (&self.culling, &self.population) {
            (Some(culling), population) => {
                let bindings = self.program.bindings.clone().and(self.splat_bindings());
                culling.kernels(
                    bindings.with("draw", draw).constant("DRAW_PASSES", self.passes),
                    self.items.as_ref().or(population.as_ref()),
                    self.vertices,
                    self.map.is_some(),
                )
            }
            (None, Some(agents)) => {
                let shape = LayerShape::uniform(agents.capacity, self.vertices);
                let bindings = agents.books().with("shape", &shape).with("draw", draw);
                vec![bindings.kernel("render/count_vertices", DispatchSize::ONE_GROUP)]
            }
            (None, None) => Vec::new(),
        }
    }

    /// The renderer puts a buffer of the picture's size in the place of `splats`.
    fn splat_bindings(&self) -> Bindings {
        Bindings::default()
            .with("splats", &culling::splats(UVec2::ONE))
            .with("splat_draw", &SPLAT_DRAW)
            .constant("SOLID", self.depth == Depth::Write)
    }
}

impl View {
    /// The layers as they are drawn: coloured, and with the dots and the map under the first
    /// splatted one.
    pub(super) fn drawn(&self, colouring: &Colouring) -> Vec<Layer> {
        let mut layers = self.layers.clone();
        for layer in &mut layers {
            if let Some(agents) = &layer.population {
                layer.program.bindings =
                    layer.program.bindings.clone().and(colouring.bindings(agents));
            }
        }
        if let Some(first) = layers.iter().position(Layer::splats) {
            let (path, depth) = match layers[first].depth {
                Depth::Write => ("render/splats_solid", Depth::Write),
                _ => ("render/splats_soft", Depth::Ignore),
            };
            let dots = Layer::fixed(path, &layers[first].splat_bindings(), 3).with_depth(depth);
            let dots = Layer { arguments: Some((**SPLAT_DRAW).clone()), ..dots };
            let lacks_map = self.map().is_some() && layers.iter().all(|layer| !layer.shows_map);
            let map = Layer::fixed("render/density_draw", &Bindings::default(), 3).showing_map();
            layers.splice(first..first, [dots].into_iter().chain(lacks_map.then_some(map)));
        }
        layers
    }

    pub(super) fn map(&self) -> Option<DensityMap> {
        self.layers.iter().find_map(|layer| layer.map)
    }

    /// What turns the map's sums into colours, after the layers' own kernels.
    pub(super) fn map_kernels(&self, colouring: &Colouring, cells: &MapCells) -> Vec<Kernel> {
        let agents = self.agents().filter(|_| self.map().is_some());
        let bindings = agents.map(|agents| agents.books().and(colouring.bindings(agents)));
        bindings.into_iter().flat_map(|bindings| cells.kernels(bindings)).collect()
    }

    pub(super) fn has_splats(&self) -> bool {
        self.layers.iter().any(Layer::splats)
    }

    pub(super) fn has_depth(&self) -> bool {
        self.layers.iter().any(|layer| layer.depth != Depth::Ignore)
    }

    pub fn is_luminous(&self) -> bool {
        self.layers.iter().any(|layer| layer.is_luminous)
    }

    /// The agents that a [`Colouring`] is about.
    pub(super) fn agents(&self) -> Option<&Population> {
        let mut drawn = self.layers.iter().filter_map(|layer| layer.population.as_ref());
        drawn.find(|population| population.scalar("id").is_some())
    }

    /// All that the picture runs, compute and render.
    pub fn programs(&self) -> Vec<Program> {
        let layers = self.drawn(&Colouring::default());
        let mapping = self.map_kernels(&Colouring::default(), &MapCells::new(UVec2::ONE));
        let kernels = layers
            .iter()
            .flat_map(Layer::kernels)
            .chain(mapping)
            .chain(self.preparation.clone())
            .map(|kernel| kernel.program);
        let draws = layers.iter().map(|layer| layer.program.clone());
        kernels.chain(draws).chain(post_process::PASSES.map(post_process::program)).collect()
    }
}
