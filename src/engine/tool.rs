//! Changes that a user makes by hand, between two steps. They keep the books like any other:
//! whoever is dropped in is a birth, and whoever is erased a death.

use serde::Serialize;

use super::{Column, Population, Turnover};
use crate::gpu::{Buffer, Extent, Kernel, Scope};

#[derive(Clone, Debug)]
pub struct Tool {
    pub name: &'static str,
    /// How to use it, in a sentence.
    pub hint: &'static str,
    pub gesture: Gesture,
    /// One touch. They read the uniform `brush`.
    pub kernels: Vec<Kernel>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// Acts all over the brush, for as long as the button is held.
    Spray,
    /// As a spray, with a species to choose.
    Sow,
    /// Acts once per press, with the brush's radius.
    Stamp,
    /// Takes hold of something at the press, and has no radius.
    Drag,
}

/// One touch of a tool on a flat world, or on a landscape's x and z.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Brush {
    pub position: [f32; 2],
    pub radius: f32,
    pub species: u32,
    /// Whether the button has just been pressed.
    pub begins: bool,
    /// Differs from touch to touch, for random numbers within one step.
    pub serial: u32,
}

impl Brush {
    pub fn uniform(&self) -> Buffer {
        Buffer::uniform("brush", "Brush", self)
    }

    pub fn scope() -> Scope {
        Scope::default().with("brush", Self::default().uniform())
    }
}

/// Admits up to `count` newcomers, then has the kernel at `path` fill their slots. It runs
/// `dropped.count` threads, however many had room.
pub fn drop_in(
    population: &Population,
    count: u32,
    path: &'static str,
    scope: &Scope,
) -> Vec<Kernel> {
    let room = serde_json::json!({ "count": count, "capacity": population.capacity });
    let room = Buffer::uniform(&format!("{} dropped", population.name), "Dropped", &room);
    let scope = scope.clone().and(population.state()).and(Brush::scope()).with("dropped", room);
    vec![
        scope.kernel("engine/tool_admit", Extent::Groups(1)),
        scope.kernel(path, Extent::Items(count)),
    ]
}

/// Removes all who are under the brush, as deaths of `cause`.
pub fn erase(turnover: &Turnover<'_>, cause: u32) -> Vec<Kernel> {
    let agents = turnover.population;
    // Turnover packs from the sorted columns, so everyone is copied there first.
    let copy = |columns: &[Column]| {
        let buffers = |c: &Column| [agents.state_buffer(c), agents.sorted_buffer(c)];
        let scope = agents.books().and(Population::copier(columns, buffers));
        scope.kernel("engine/tool_copy", agents.each_live())
    };
    let first = &agents.columns[0];
    let axes = if agents.scalar("z").is_some() { "xz" } else { "xy" };
    let mark = (agents.books().and(Brush::scope()))
        .with("positions", agents.state_buffer(first))
        .with("marks", turnover.marks.clone())
        .define(format!("alias Positioned = {};\nconst ERASED = {cause}u;", first.element))
        .define(format!("fn place_of(it: Positioned) -> vec2f {{ return it.position.{axes}; }}"))
        .kernel("engine/tool_erase", agents.each_live());
    agents.columns.chunks(3).map(copy).chain([mark]).chain(turnover.kernels()).collect()
}
