//! A world file's picture, and what the window can ask of it and do to it.

use super::blueprint::Parts;
use crate::engine::paths::Distance;
use crate::engine::roster::Roster;
use crate::engine::tool::{Brush, Gesture, Tool, erase};
use crate::engine::{Scalar, cause_number};
use crate::gpu::{Array, DispatchSize};
use crate::render::{DensityMap, Depth, Framing, Layer, SPECIES_COLOURS, View};
use crate::worlds::Interaction;
use crate::worlds::file::language::Site;
use crate::worlds::file::plan::DeclaredField;
use crate::worlds::file::read::Number;
use crate::worlds::interaction::{FlatLattice, Network};
use crate::worlds::link_list::LinkProbe;
use crate::worlds::probe::{NEURONS, SIGHTINGS};

const DOTS: &str = "world_file/dots";
/// The agents of one touch.
const DROPPED: u32 = 8;
/// The most neighbours that the inspected agent meets.
const MAX_NEARBY: u32 = 1024;

impl Parts<'_> {
    pub fn view(&self) -> View {
        let (agents, space, bindings) = (self.agents(), self.sizes.space, self.with(Site::Picture));
        // A box is seen through all its depth.
        let depth = (space.size.element_product().cbrt() / self.sizes.spacing).max(1.0);
        let spacing = self.sizes.spacing / depth.sqrt();
        let path =
            if self.plan.is_crisp() { "world_file/draw_cells" } else { "world_file/draw_ground" };
        let ground = Layer::fixed(path, &bindings, 6);
        let bodies = (Layer::each("world_file/draw_agents", &bindings, agents, 6)
            .splatted(DOTS, agents.capacity))
        .listed_in(&agents.scratch.ranks_or_dead)
        // Late, since the rules may draw finer lines than the map can.
        .mapped(DensityMap { spacing, widest_gap: 1.8, opacity: 1.0 })
        .luminous();
        let (background, layers) = if agents.is_absent {
            let edges = (self.plan.parsed.dimensions == 3).then(|| Layer::box_edges(&self.grid));
            ([0.0008, 0.0011, 0.002], [ground.luminous()].into_iter().chain(edges).collect())
        } else if self.plan.parsed.dimensions == 2 {
            (
                [0.0008, 0.0011, 0.002],
                [ground].into_iter().chain(self.lines()).chain([bodies]).collect(),
            )
        } else {
            let floor = self.plan.parsed.tree.function("ground").is_some().then_some(ground);
            let edges = (!space.wrapped).then(|| Layer::box_edges(&self.grid));
            let layers = floor.into_iter().chain([bodies.with_depth(Depth::Write)]);
            let lines = self.lines().map(|lines| lines.with_depth(Depth::Test));
            ([0.002, 0.003, 0.007], layers.chain(lines).chain(edges).collect())
        };
        let framing =
            Framing::new(space.origin + space.size / 2.0, space.size, 0.5 * self.sizes.spacing);
        // A space that wraps has no outside to be seen from, so it fills the view. In a large one the
        // camera starts among the agents.
        let is_entered = space.wrapped && !agents.is_absent;
        let margin = if is_entered { (4.9 / depth.powf(0.9)).min(0.62) } else { framing.margin };
        View {
            framing: Framing {
                margin,
                repeats: space.wrapped && self.plan.parsed.dimensions == 2,
                ..framing
            },
            preparation: self
                .links
                .iter()
                .flat_map(|_| &self.roster)
                .map(Roster::locating)
                .collect(),
            wants_trails: self.plan.doc().has("trails"),
            wants_glow: !agents.is_absent || self.plan.doc().has("glow"),
            background,
            layers,
        }
    }

    fn lines(&self) -> Option<Layer> {
        let links = &self.links.as_ref()?.population;
        let is_skin = self.plan.shaders.get(&Site::LinkPicture)?.calls("tapered");
        let seams = if self.sizes.space.wrapped { self.plan.parsed.dimensions as u32 } else { 0 };
        let (path, bindings) = ("world_file/links/draw_links", self.with(Site::LinkPicture));
        let lines = (Layer::each(path, &bindings, self.agents(), 6 * (1 + seams)))
            .culled(path, "world_file/links/strokes", links.capacity)
            .listed_in(&links.scratch.ranks_or_dead);
        Some(lines.of_items(links).in_passes(1 + u32::from(is_skin)))
    }

    pub fn interaction(&self) -> Interaction {
        let is_flat = self.plan.parsed.dimensions == 2;
        let colours = &self.plan.colours;
        Interaction {
            species_colours: colours.palette.iter().map(|it| SPECIES_COLOURS[*it]).collect(),
            measure_colours: (colours.measures.iter())
                .map(|(name, colour)| (name.clone(), SPECIES_COLOURS[*colour]))
                .collect(),
            // The world's own causes are numbered first, from 1.
            killers: self.plan.step.claims.then(|| {
                (
                    self.agents().scratch.cells_or_claims.clone(),
                    (2 << self.plan.parsed.deaths.len()) - 2,
                )
            }),
            network: self.network(),
            links: self
                .links
                .as_ref()
                .map(|links| LinkProbe::new(self.agents(), links, &SIGHTINGS)),
            lattice: self.cells().filter(|_| is_flat).map(|cells| FlatLattice {
                cells: cells.clone(),
                space: self.sizes.space,
                is_crisp: self.plan.is_crisp(),
            }),
            tools: if is_flat { self.tools() } else { Vec::new() },
            ..Interaction::new(
                &self.plan.doc().prose,
                DOTS,
                &self.with(Site::Picture),
                &self.grid,
                self.compaction.clone(),
            )
        }
    }

    fn tools(&self) -> Vec<Tool> {
        if self.agents().is_absent {
            return self.brushes().collect();
        }
        let with_brush = |site| self.with(site).and(Brush::bindings());
        let (newcomers, everyone) =
            self.housing().map(|it| (it.newcomers, it.everyone)).unwrap_or_default();
        let dropping =
            self.agents().dropping_in(DROPPED, "world_file/tool_agents", &with_brush(Site::Found));
        let erasing = erase(&self.compaction, cause_number(&self.plan.causes(), "erased"));
        let add = Tool::new(
            "Creatures",
            "Hold to drop in new founders, for as long as there is room.",
            if self.plan.state.bit_of("species") == 0 { Gesture::Spray } else { Gesture::Sow },
            [dropping, newcomers].concat(),
        );
        let erase = Tool::new(
            "Erase",
            "Hold to remove creatures.",
            Gesture::Spray,
            [erasing, everyone].concat(),
        );
        let cut = self.links.iter().map(|links| links.cutting(&self.grid));
        // With one agent to a cell, a body would need every cell that it lands on.
        let drag = (self.links.iter().filter(|_| self.occupancy.is_none()))
            .map(|links| links.dragging(&self.grid, self.sizes.is_open));
        [add, erase].into_iter().chain(cut).chain(drag).chain(self.brushes()).collect()
    }

    /// One for each lattice. Where agents live on amounts it adds to them, and otherwise it sets a value.
    fn brushes(&self) -> impl Iterator<Item = Tool> {
        let brush = |((stock, field), index): ((&DeclaredField, Scalar), u32)| {
            let adds = stock.number() == Number::Float && !self.agents().is_absent;
            let bindings = (self.with(Site::PaintCells).and(Brush::bindings()))
                .constant("PAINTED", index)
                .constant("ADDS", adds)
                .constant("AMOUNT", stock.range.map_or(1.0, |[_, high]| high as f32 / 4.0));
            let kernels =
                self.stocks.iter().map(|it| it.rewrite("world_file/tool_paint", &bindings, false));
            let name = format!("Paint {}", stock.name.replace('_', " "));
            let hint =
                if adds { "Hold to add to the lattice." } else { "Hold to give cells this value." };
            let tool = Tool::new(&name, hint, Gesture::Spray, kernels.collect());
            let is_source =
                |it: &Distance| [Some(it.goal), it.wall].contains(&Some(index as usize));
            let changes_paths = self.plan.distances.iter().any(is_source);
            Tool { field: (!adds).then_some(field), changes_paths, ..tool }
        };
        let stocks = self.plan.state.stocks.iter().zip(self.plan.cell_fields()).zip(0..);
        stocks.filter(|((stock, _), _)| !stock.doc.has("distance")).map(brush)
    }

    /// The kernels that run the selected agent's network for the inspector.
    fn network(&self) -> Option<Network> {
        let network = self.plan.network.as_ref()?;
        let bindings = (self.with(Site::Network).constant("MAX_NEARBY", MAX_NEARBY))
            .with("nearby", &Array::<u32>::zeroed("nearby agents", 1 + MAX_NEARBY))
            .with("sightings", &SIGHTINGS)
            .with("neurons", &NEURONS);
        let search = bindings.kernel("world_file/nearby", self.agents().each_live());
        let thought = bindings.kernel("world_file/network", DispatchSize::ONE_GROUP);
        Some(Network {
            layers: network.layers.clone(),
            first_weight: network.first_weight.clone(),
            kernels: self.plan.step.meets.then_some(search).into_iter().chain([thought]).collect(),
        })
    }
}
