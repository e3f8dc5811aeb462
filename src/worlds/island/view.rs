//! The island's picture, and what the window can ask of it.

use glam::{UVec2, Vec3};

use super::layout::{Archipelago, CAUSES, Layout, PLOT};
use super::{Parameters, tools};
use crate::engine::{Compaction, Grid, cause_number};
use crate::gpu::{Bindings, Buffer, DispatchSize};
use crate::render::{Camera, DensityMap, Depth, Framing, Layer, View};
use crate::worlds::Interaction;
use crate::worlds::interaction::Day;

const GUIDE: &str = "Golden Leafers graze, red Stalkers hunt, and blue Tide Sprites eat algae and \
    carrion and leave glowing trails. Pairs mate and mix their genes, and the genes shape each \
    body: long legs are fast, spines are armor, and a big head senses far.";

/// By species, in linear light.
const COATS: [[f32; 3]; 3] = [[0.95, 0.68, 0.2], [0.85, 0.06, 0.04], [0.12, 0.62, 1.0]];
/// Patches along each side of the block that is drawn in full detail.
const VICINITY: u32 = 5;
const MESHES: &[&str] = &["fine", "coarse", "flat"];
/// Quads along a coarse mesh.
const COARSE_QUADS: u32 = 12;
/// The gap between animals, as a multiple of the radius over the root of the plants that feed them.
const USUAL_SPACING: f32 = 1.6;
const BODY_VERTICES: u32 = 486;
const FLORA_VERTICES: u32 = 90;
const CARRION_VERTICES: u32 = 168;

fn vicinity(archipelago: &Archipelago) -> UVec2 {
    archipelago.patch_grid.min(UVec2::splat(VICINITY))
}

fn with_looks(bindings: &Bindings, archipelago: &Archipelago) -> Bindings {
    let [columns, rows] = vicinity(archipelago).to_array();
    bindings.clone().colours("COATS", &COATS).define(format!(
        "const VICINITY = vec2u({columns}, {rows});\n\
         const COARSE_QUADS = {COARSE_QUADS}u;\nconst BODY_VERTICES = {BODY_VERTICES}u;\n\
         const FLORA_VERTICES = {FLORA_VERTICES}u;\nconst CARRION_VERTICES = {CARRION_VERTICES}u;"
    ))
}

pub fn view(parameters: &Parameters, layout: &Layout, bindings: &Bindings) -> View {
    let Layout { archipelago, space, animals, .. } = layout;
    let bindings = &with_looks(bindings, archipelago).with("light", &Buffer::zeroed("light", 1));
    let (nearby, side) = (vicinity(archipelago).element_product(), archipelago.patch_side);
    let is_continuous = parameters.world.continuous;
    let terrain = |mesh: usize, name, quads: u32| {
        let bindings =
            bindings.clone().constants("MESH", MESHES, 0).define(format!("const MESH = {mesh}u;"));
        // A skirt hides the cracks between two meshes of one terrain.
        let quads = quads + 2 * u32::from(is_continuous);
        Layer::fixed("worlds/island/draw_terrain", &bindings, 6 * quads * quads)
            .culled(name, "worlds/island/dots_patches", archipelago.patches)
            .with_depth(Depth::Write)
    };
    let food = |path, dots, vertices| {
        let layer = Layer::fixed(path, bindings, vertices);
        layer.culled(path, dots, nearby * side * side).with_depth(Depth::Write)
    };
    let preparation = ["worlds/island/light_of_day", "worlds/island/lift_camera"]
        .map(|path| bindings.clone().and(Camera::bindings()).kernel(path, DispatchSize::ONE_GROUP));
    let framing = Framing::new(Vec3::Y * parameters.terrain.peak / 4.0, space.size, 4.0);
    // A mainland leaves the rim of its disc to the sea, and is best seen from higher up.
    let width = 1.8 * archipelago.radius;
    let framing = match is_continuous {
        true => Framing {
            size: Vec3::new(width, 0.0, width),
            rounding: width / 2.0,
            pitch: 0.62,
            ..framing
        },
        false => Framing { rounding: archipelago.side as f32 * PLOT / 2.0, ..framing },
    };
    let spacing =
        USUAL_SPACING * parameters.world.radius / (parameters.food.plants.max(100) as f32).sqrt();
    View {
        framing,
        preparation: preparation.into(),
        wants_trails: false,
        wants_glow: true,
        background: [0.0; 3],
        layers: vec![
            Layer::fixed("worlds/island/draw_sky", bindings, 3),
            terrain(0, "fine patches", side - 1),
            terrain(1, "coarse patches", COARSE_QUADS),
            terrain(2, "flat patches", 1),
            Layer::each("worlds/island/draw_points", bindings, animals, 6)
                .splatted("worlds/island/dots_far", animals.capacity)
                .mapped(DensityMap { spacing, widest_gap: 5.0, opacity: 0.6 }),
            food("worlds/island/draw_flora", "worlds/island/dots_flora", FLORA_VERTICES),
            food("worlds/island/draw_carrion", "worlds/island/dots_carrion", CARRION_VERTICES),
            Layer::each("worlds/island/draw_bodies", bindings, animals, BODY_VERTICES)
                .culled("bodies", "worlds/island/dots_near", animals.capacity)
                .with_depth(Depth::Write),
        ],
    }
}

pub fn interaction(
    layout: &Layout,
    bindings: &Bindings,
    grid: &Grid,
    compaction: Compaction,
) -> Interaction {
    let Archipelago { day_steps, first_day_step, .. } = layout.archipelago;
    let bindings = with_looks(bindings, &layout.archipelago);
    Interaction {
        tools: tools::all(&bindings, &compaction),
        day: Some(Day { steps: day_steps, first_step: first_day_step }),
        // No animal's dot is much over a metre in radius.
        kills: Some((cause_number(CAUSES, "eaten"), 1.0)),
        killers: Some((
            layout.animals.scratch.cells_or_claims.clone(),
            1 << cause_number(CAUSES, "eaten"),
        )),
        species_colours: COATS.into(),
        ..Interaction::new(GUIDE, "worlds/island/dots_animals", &bindings, grid, compaction)
    }
}
