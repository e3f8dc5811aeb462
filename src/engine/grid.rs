//! A stable counting sort of a population into cell order. It is the one move that an agent makes
//! in a step.
//!
//! Counting with atomics gives each agent a rank in its cell that differs from run to run, so the
//! agents of a cell are ranked again by their previous slot. `engine/cell_members.wgsl` bounds what
//! that costs in a crowd. A radix sort needs no such care, but costs several passes over all agents
//! in every step, crowded or not.

use encase::ShaderType;
use glam::{UVec3, Vec3};

use super::population::Scratch;
use super::scan::{self, Scan};
use super::{Population, Storage};
use crate::gpu::{Array, Bindings, Kernel, Uniform};

/// The box that a grid covers. It has no depth in a 2D world.
#[derive(Clone, Copy, Debug)]
pub struct Space {
    pub origin: Vec3,
    pub size: Vec3,
    /// A torus if set. Otherwise what lies outside belongs to the nearest cell.
    pub wrapped: bool,
}

impl Space {
    /// How many of `cells` lie along a unit of each axis, and 0 for one without depth.
    pub fn per_unit(self, cells: Vec3) -> Vec3 {
        Vec3::select(self.size.cmpgt(Vec3::ZERO), cells / self.size, Vec3::ZERO)
    }
}

#[derive(Clone, Debug, ShaderType)]
struct GridShape {
    origin: Vec3,
    slack: f32,
    size: Vec3,
    inverse_size: Vec3,
    cells: UVec3,
    cell_size: Vec3,
    cells_per_unit: Vec3,
}

#[derive(Clone, Debug)]
pub struct Grid {
    pub population: Population,
    pub space: Space,
    pub cells: UVec3,
    /// The slot at which each cell starts, and one more for the end.
    pub starts: Array<u32>,
    /// The number of agents in the fullest cell.
    pub max_occupancy: Array<u32>,
    pub(super) cell_counts: Array<u32>,
    pub(super) keeps_counts: bool,
    shape: Uniform<GridShape>,
    clears_claims: bool,
}

impl Grid {
    /// Cells are stretched from `cell_size` to fit the space, and further where there would be
    /// far more cells than agents. Their size changes the cost of a search and the order of the
    /// agents, never whom it finds.
    pub fn new(population: &Population, space: Space, cell_size: Vec3) -> Self {
        let crowd = population.crowd.unwrap_or(population.capacity);
        let max_cells = (8.0 * f64::from(crowd)).clamp(262_144.0, 134_000_000.0);
        let Space { origin, size, .. } = space;
        let mut cells = (size / cell_size).floor().clamp(Vec3::ONE, Vec3::splat(1e6));
        while cells.as_dvec3().element_product() > max_cells {
            cells = (cells * 0.9).floor().max(Vec3::ONE);
        }
        let shape = GridShape {
            origin,
            slack: size.max_element() / 1_048_576.0,
            size,
            inverse_size: space.per_unit(Vec3::ONE),
            cells: cells.as_uvec3(),
            cell_size: size / cells,
            cells_per_unit: space.per_unit(cells),
        };
        let label = |part| format!("{} {part}", population.name);
        let entries = (shape.cells.element_product() + 1).next_multiple_of(scan::ALIGNMENT);
        Self {
            population: population.clone(),
            space,
            cells: shape.cells,
            starts: Array::zeroed(&label("cell starts"), entries),
            max_occupancy: Array::zeroed(&label("max occupancy"), 1),
            cell_counts: Array::zeroed(&label("cell counts"), entries),
            keeps_counts: false,
            shape: Uniform::new(&label("grid"), &shape),
            clears_claims: false,
        }
    }

    /// Has the sort leave the population's `cells_or_claims` at zero, which saves a dispatch.
    pub fn clearing_claims(self) -> Self {
        Self { clears_claims: true, ..self }
    }

    pub fn cell_count(&self) -> u32 {
        self.cells.element_product()
    }

    /// What `common/space.wgsl` needs, and the cells' `starts`.
    pub fn bindings(&self) -> Bindings {
        (Bindings::default().constant("WRAPPED", self.space.wrapped))
            .with("grid", &self.shape)
            .with("starts", &self.starts)
            .with("max_occupancy", &self.max_occupancy)
    }

    /// The same for `engine/two_grids.wgsl`.
    pub(super) fn as_second(&self) -> Bindings {
        (Bindings::default().with("second_grid", &self.shape))
            .with("second_starts", &self.starts)
            .with("second_max_occupancy", &self.max_occupancy)
    }

    /// Turns the cells' counts into their starts, in the spare set if they have one.
    pub(super) fn scan(&self, purpose: &str) -> [Kernel; 2] {
        let scan = Scan {
            name: &format!("{} {purpose}", self.population.name),
            length: self.cell_count() + 1,
            counts: &self.cell_counts,
            starts: &self.starts.spare(),
            largest: &self.max_occupancy,
            keeps_counts: self.keeps_counts,
        };
        scan.kernels(Bindings::about(&self.population.name))
    }

    /// Sorts the current set into the spare one, and swaps the two.
    pub fn sort(&self) -> Vec<Kernel> {
        let agents = &self.population;
        let Scratch {
            cells_or_claims: cells,
            ranks_or_dead: cell_ranks,
            members_or_fates: members,
        } = &agents.scratch;
        let bindings = (agents.books().and(self.bindings()))
            .with("starts", &self.starts.spare())
            .with("cell_counts", &self.cell_counts)
            .with("cells", cells)
            .with("cell_ranks", cell_ranks)
            .with("members", members);
        let counting = bindings.clone().and(agents.positions("positions"));
        let counting = counting.constant("IS_A_STEP", !self.keeps_counts);
        let mut kernels = vec![counting.kernel("engine/grid_count", agents.each_live())];
        kernels.extend(self.scan("sort"));
        let bindings = bindings.define("fn cell_for(agent: u32) -> u32 { return cells[agent]; }");
        kernels.push(bindings.kernel("engine/grid_scatter", agents.each_live()));

        let columns = agents.columns.iter().zip(&agents.buffers);
        let columns = columns.filter(|(column, _)| column.storage != Storage::Pooled);
        let mut moving: Vec<_> = columns.map(|(column, words)| (words, column.stride())).collect();
        moving.extend(agents.handles.iter().map(|words| (words, agents.handle_stride())));
        let bindings = bindings.with("cell_ranks", &cell_ranks.rarely_touched());
        // Each column is bound twice. The first kernel binds four buffers besides, and the others one.
        let (first, rest) = moving.split_at(moving.len().min((agents.storage_buffers - 4) / 2));
        let parts: Vec<_> =
            [first].into_iter().chain(rest.chunks((agents.storage_buffers - 1) / 2)).collect();
        for (index, part) in parts.iter().enumerate() {
            let path = if index == 0 { "engine/grid_place" } else { "engine/grid_move" };
            let bindings =
                bindings.clone().and(copier(part)).define(self.afterwards(parts.len() - index));
            kernels.push(bindings.kernel(path, agents.each_live()));
        }
        let last =
            kernels.pop().map(|last| last.then_swap(agents.sets).then_swap(agents.rewritten));
        kernels.into_iter().chain(last).collect()
    }

    /// Declares `cells`, and `placed`, which leaves there what is needed after an agent has moved.
    fn afterwards(&self, kernels_left: usize) -> String {
        let (access, left) = match (kernels_left, self.clears_claims) {
            (1, false) => ("read", ""),
            (1, true) => ("read_write", "cells[agent] = 0u;"),
            _ => ("read_write", "cells[agent] = slot;"),
        };
        format!(
            "var<storage, {access}> cells: array<u32>;\nfn placed(agent: u32, slot: u32) {{ {left} }}"
        )
    }
}

/// Defines `copy_columns(source, slot)`, from the current set to the spare one. Without the worlds'
/// own types, one compiled kernel serves every like set of columns.
fn copier(columns: &[(&Array<u32>, u32)]) -> Bindings {
    let (mut bindings, mut wgsl, mut body) = (Bindings::default(), String::new(), String::new());
    for (index, (words, stride)) in columns.iter().enumerate() {
        let raw = match stride {
            1 => "u32".to_owned(),
            2 | 4 => format!("vec{stride}u"),
            _ if stride % 4 == 0 => format!("array<vec4u, {}>", stride / 4),
            _ => format!("array<u32, {stride}>"),
        };
        bindings = bindings.with(&format!("from_{index}"), words);
        bindings = bindings.with(&format!("to_{index}"), &words.spare());
        wgsl += &format!("var<storage> from_{index}: array<{raw}>;\n");
        wgsl += &format!("var<storage, read_write> to_{index}: array<{raw}>;\n");
        body += &format!("    to_{index}[slot] = from_{index}[source];\n");
    }
    bindings.define(format!("{wgsl}fn copy_columns(source: u32, slot: u32) {{\n{body}}}"))
}
