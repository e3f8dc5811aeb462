//! Primordial's picture, and what the window can ask of it.

use super::Parameters;
use super::layout::{CAUSES, Layout};
use crate::engine::tool::Tool;
use crate::engine::{Compaction, Grid, cause_number};
use crate::gpu::Bindings;
use crate::render::{DensityMap, Framing, Layer, View};
use crate::worlds::Interaction;

const GUIDE: &str = "Each glowing cell is an organism, and its colour is its species. They eat \
    the green pellets and each other, flee what is bigger, and split when they have grown. \
    Children inherit their genes with small changes, so the species evolve.";

const LAND_GUIDE: &str = "Each colour is a species, and it glows where it is dense. Each hunts the \
    next, so their fronts move, while seas and ridges hold them back. Colour by warmth to see \
    them adapt to the climate, and zoom in to meet them.";

/// After their colours.
const SPECIES_NAMES: &[&str] =
    &["Azurites", "Ambers", "Rosettes", "Jadefins", "Sunspots", "Embers", "Indigos", "Pearls"];
const USUAL_LAND_SHARE: f32 = 0.4;
/// Two organisms touch on screen about when one can eat the other.
const RADIUS_PER_SIZE: f32 = 0.6;

fn with_radius(bindings: &Bindings) -> Bindings {
    bindings.clone().constant("RADIUS_PER_SIZE", RADIUS_PER_SIZE)
}

pub fn view(parameters: &Parameters, layout: &Layout, bindings: &Bindings, bursts: u32) -> View {
    let Layout { space, organisms, food, oases, terrain } = layout;
    let (ground, inhabited) = match terrain {
        Some(_) => (
            Layer::fixed("worlds/primordial/draw_land", bindings, 6).showing_map(),
            USUAL_LAND_SHARE,
        ),
        None => (Layer::fixed("worlds/primordial/draw_ground", bindings, 6), 1.0),
    };
    let Parameters { world, founders, .. } = parameters;
    let spacing = (inhabited * world.width * world.height / founders.count as f32).sqrt();
    let bindings = &with_radius(bindings);
    View {
        framing: Framing { repeats: true, ..Framing::new(space.size / 2.0, space.size, 60.0) },
        preparation: Vec::new(),
        wants_trails: false,
        wants_glow: true,
        background: [0.0008, 0.0011, 0.002],
        layers: vec![
            ground,
            Layer::each("worlds/primordial/draw_oases", bindings, oases, 24),
            Layer::each("worlds/primordial/draw_food", bindings, food, 6)
                .splatted("worlds/primordial/dots_food", food.capacity)
                .listed_in(&food.scratch.ranks_or_dead),
            Layer::fixed("worlds/primordial/draw_bursts", bindings, 6)
                .splatted("worlds/primordial/dots_bursts", bursts),
            Layer::each("worlds/primordial/draw_organisms", bindings, organisms, 6)
                .splatted("worlds/primordial/dots_organisms", organisms.capacity)
                .listed_in(&organisms.scratch.members_or_fates)
                .mapped(DensityMap { spacing, widest_gap: 6.5, opacity: 1.0 })
                .luminous(),
        ],
    }
}

pub fn interaction(
    parameters: &Parameters,
    bindings: &Bindings,
    grid: &Grid,
    compaction: Compaction,
    tools: Vec<Tool>,
) -> Interaction {
    let eaten = cause_number(CAUSES, "eaten");
    let guide = if parameters.land.enabled { LAND_GUIDE } else { GUIDE };
    Interaction {
        kills: Some((eaten, RADIUS_PER_SIZE * parameters.body.max_size)),
        killers: Some((grid.population.scratch.cells_or_claims.clone(), 1 << eaten)),
        tools,
        species_names: SPECIES_NAMES,
        ..Interaction::new(
            guide,
            "worlds/primordial/dots_organisms",
            &with_radius(bindings),
            grid,
            compaction,
        )
    }
}
