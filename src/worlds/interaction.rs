//! What the window can ask of a world and do to it, as plain data.
//!
//! The inspector needs no list of fields, because the columns declare them. A world adds only a
//! shader file that says where an agent shows and how far it senses.

use glam::{UVec2, UVec3, Vec2};

use super::link_list::LinkProbe;
use crate::engine::tool::Tool;
use crate::engine::{Compaction, Grid, Population, Space};
use crate::error::{Error, Result};
use crate::gpu::{Bindings, Buffer, Kernel};
use crate::render::SPECIES_COLOURS;

#[derive(Clone, Debug)]
pub struct Interaction {
    /// What a newcomer is looking at, in two or three sentences.
    pub guide: String,
    /// Defines `dot_of` as `render/dot.wgsl` describes, and `fn sense_radius(agent: u32) -> f32`.
    pub dots: &'static str,
    /// What that file needs, besides the agents' columns.
    pub bindings: Bindings,
    /// The agents' grid.
    pub grid: Grid,
    /// Where agents die.
    pub compaction: Compaction,
    /// The cause of death that is a kill, and the radius of the largest prey's dot.
    pub kills: Option<(u32, f32)>,
    /// The claims on agents when the dead are listed, and a bit for each cause of death that is the
    /// winner's doing.
    pub killers: Option<(Buffer, u32)>,
    /// For graphs and legends, in linear light.
    pub species_colours: Vec<[f32; 3]>,
    /// Those measures whose lines have a colour of their own.
    pub measure_colours: Vec<(String, [f32; 3])>,
    /// What the window calls species that files only number.
    pub species_names: &'static [&'static str],
    pub tools: Vec<Tool>,
    /// Where there is day and night, the window's clock shows it.
    pub day: Option<Day>,
    pub network: Option<Network>,
    pub links: Option<LinkProbe>,
    pub lattice: Option<FlatLattice>,
}

/// Cells that the inspector can show.
#[derive(Clone, Debug)]
pub struct FlatLattice {
    pub cells: Population,
    pub space: Space,
    /// Whether the picture shows single cells. Pointing at one then inspects it, without a click.
    pub is_crisp: bool,
}

impl FlatLattice {
    fn size(&self) -> UVec2 {
        self.cells.lattice_size.unwrap_or(UVec3::ONE).truncate()
    }

    pub fn cell_under(&self, point: Vec2) -> Option<u32> {
        let share = (point - self.space.origin.truncate()) / self.space.size.truncate();
        let place = (share * self.size().as_vec2()).as_uvec2();
        let is_inside = share.min_element() >= 0.0 && place.cmplt(self.size()).all();
        is_inside.then(|| place.y * self.size().x + place.x)
    }

    pub fn place_of(&self, cell: u32) -> UVec2 {
        UVec2::new(cell % self.size().x, cell / self.size().x)
    }

    /// The point that lies this share of the way along a cell's diagonal.
    pub fn point_in(&self, cell: u32, share: f32) -> Vec2 {
        let cell_size = self.space.size.truncate() / self.size().as_vec2();
        self.space.origin.truncate() + (self.place_of(cell).as_vec2() + share) * cell_size
    }
}

pub const MAX_NEURONS: usize = 256;

/// The neural network that steers each agent.
#[derive(Clone, Debug)]
pub struct Network {
    /// Two or more, from the inputs to the outputs.
    pub layers: Vec<NetworkLayer>,
    /// From this field on come each neuron's weights to all of the next layer.
    pub first_weight: String,
    /// They fill [`super::probe::NEURONS`] for the selected agent, once that has been sighted.
    pub kernels: Vec<Kernel>,
}

#[derive(Clone, Debug)]
pub struct NetworkLayer {
    pub name: String,
    pub size: usize,
    /// Of its neurons, if they have any.
    pub names: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Day {
    pub steps: u32,
    /// How many steps after midnight the world begins.
    pub first_step: u32,
}

impl Day {
    /// The day's number, from 1, and the share of it that has passed.
    pub fn at(self, step: u64) -> (u64, f64) {
        let (step, steps) = (step + u64::from(self.first_step), u64::from(self.steps.max(1)));
        (1 + step / steps, (step % steps) as f64 / steps as f64)
    }
}

impl Interaction {
    /// For a world without kills or tools.
    pub fn new(
        guide: &str,
        dots: &'static str,
        bindings: &Bindings,
        grid: &Grid,
        compaction: Compaction,
    ) -> Self {
        Self {
            guide: guide.to_owned(),
            dots,
            bindings: bindings.clone(),
            grid: grid.clone(),
            compaction,
            kills: None,
            killers: None,
            species_colours: SPECIES_COLOURS.into(),
            measure_colours: Vec::new(),
            species_names: &[],
            tools: Vec::new(),
            day: None,
            network: None,
            links: None,
            lattice: None,
        }
    }

    /// The tool that files call `key`, and its place.
    pub fn tool(&self, key: &str) -> Result<(usize, &Tool)> {
        let (keys, typed): (Vec<_>, _) =
            (self.tools.iter().map(Tool::key).collect(), key.trim().replace(' ', "_"));
        let place = keys.iter().position(|known| known.eq_ignore_ascii_case(&typed));
        let unknown = || match keys.is_empty() {
            true => Error::input("this world has no tools"),
            false => Error::unknown("tool", key, keys.iter().map(String::as_str)),
        };
        place.map(|place| (place, &self.tools[place])).ok_or_else(unknown)
    }

    pub fn agents(&self) -> &Population {
        &self.grid.population
    }
}
