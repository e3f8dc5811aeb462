//! A stable counting sort of a population into cell order.
//!
//! Counting with atomics gives each agent a rank in its cell that differs from run to run, so the
//! agents of a cell are ranked again by their previous index. That is quadratic in the cell, which
//! `grid_refine.wgsl` bounds. A radix sort needs no such care, but costs several passes over all
//! agents in every step, crowded or not.

use glam::{UVec3, Vec3};
use serde_json::json;

use super::scan::{self, Scan};
use super::{Column, Population};
use crate::gpu::{Buffer, Kernel, Scope};

/// Up to this capacity, ranking is cheap even with everyone in one cell.
const NEVER_REFINED: u32 = 4096;

/// The box that a grid covers. It has no depth in a 2D world.
#[derive(Clone, Copy, Debug)]
pub struct Space {
    pub origin: Vec3,
    pub size: Vec3,
    /// A torus if set. Otherwise what lies outside belongs to the nearest cell.
    pub wrapped: bool,
}

#[derive(Clone, Debug)]
pub struct Grid {
    pub population: Population,
    pub space: Space,
    pub cells: UVec3,
    claims: Option<Buffer>,
}

impl Grid {
    /// Cells are stretched from `cell_size` to fit the space, and further where there would be
    /// far more cells than agents. Their size changes the cost of a search, never its answer.
    pub fn new(population: &Population, space: Space, cell_size: Vec3) -> Self {
        let most_cells = (8.0 * f64::from(population.capacity)).clamp(262_144.0, 134_000_000.0);
        let mut cells = (space.size / cell_size).floor().clamp(Vec3::ONE, Vec3::splat(1e6));
        while cells.as_dvec3().element_product() > most_cells {
            cells = (cells * 0.9).floor().max(Vec3::ONE);
        }
        Self { population: population.clone(), space, cells: cells.as_uvec3(), claims: None }
    }

    /// Has the sort clear a word of `claims` per agent, which saves a dispatch.
    pub fn clearing(self, claims: &Buffer) -> Self {
        Self { claims: Some(claims.clone()), ..self }
    }

    pub fn cell_count(&self) -> u32 {
        self.cells.element_product()
    }

    fn label(&self, part: &str) -> String {
        format!("{} {part}", self.population.name)
    }

    /// The buckets of a refined sort follow the cells, in the same buffers.
    fn first_bucket(&self) -> u32 {
        (self.cell_count() + 1).next_multiple_of(scan::ALIGNMENT)
    }

    fn buckets(&self) -> u32 {
        match self.population.capacity {
            ..=NEVER_REFINED => 0,
            capacity => capacity.saturating_add(1),
        }
    }

    fn table_bytes(&self) -> u64 {
        let entries = u64::from(self.first_bucket()) + u64::from(self.buckets());
        4 * entries.next_multiple_of(scan::ALIGNMENT.into())
    }

    /// The sorted index at which each cell starts, and one more for the end.
    pub fn starts(&self) -> Buffer {
        Buffer::zeroed(&self.label("cell starts"), self.table_bytes())
    }

    /// The number of agents in the fullest cell.
    pub fn fullest(&self) -> Buffer {
        Buffer::zeroed(&self.label("fullest cell"), 4)
    }

    /// What `common/space.wgsl` needs, and the cells' `starts`.
    pub fn scope(&self) -> Scope {
        let Space { origin, size, wrapped } = self.space;
        let cells = self.cells.as_vec3();
        let per_unit = Vec3::select(size.cmpgt(Vec3::ZERO), cells / size, Vec3::ZERO);
        let shape = json!({
            "origin": origin.to_array(),
            "slack": size.max_element() / 1_048_576.0,
            "size": size.to_array(),
            "first_bucket": self.first_bucket(),
            "cells": self.cells.to_array(),
            "cell_size": (size / cells).to_array(),
            "cells_per_unit": per_unit.to_array(),
        });
        Scope::default()
            .with("grid", Buffer::uniform(&self.label("grid"), "Grid", &shape))
            .with("starts", self.starts())
            .with("fullest", self.fullest())
            .define(format!("const WRAPPED = {wrapped};"))
    }

    /// Sorts the state columns into the sorted columns.
    pub fn sort(&self) -> Vec<Kernel> {
        let agents = &self.population;
        let counts = Buffer::zeroed("cell counts", self.table_bytes());
        let scan = |span: Buffer, longest, fullest| {
            Scan { span, longest, counts: counts.clone(), starts: self.starts(), fullest }.kernels()
        };
        let scope = (agents.books().and(self.scope()))
            .with("counts", counts.clone())
            .with("tickets", agents.shared_scratch("tickets", 2))
            .with("members", agents.shared_scratch("members", 1));
        let each = |scope: &Scope, path| scope.kernel(path, agents.each_live());

        let mut kernels = vec![each(&scope.clone().and(self.positions()), "engine/grid_count")];
        let cells = self.cell_count() + 1;
        kernels.extend(scan(scan::span(&self.label("cell span"), 0, cells), cells, self.fullest()));
        if self.buckets() > 0 {
            let span = scan::span(&self.label("bucket span"), self.first_bucket(), 0);
            kernels.push(each(&scope.clone().with("span", span.clone()), "engine/grid_refine"));
            kernels.extend(scan(span, self.buckets(), Buffer::scratch("fullest bucket", 4)));
        }
        kernels.push(each(&scope, "engine/grid_scatter"));

        // A kernel binds at most eight buffers.
        let (first, rest) = agents.columns.split_at(agents.columns.len().min(2));
        let moving = |columns: &[Column]| {
            let buffers = |c: &Column| [agents.state_buffer(c), agents.sorted_buffer(c)];
            scope.clone().and(Population::copier(columns, buffers))
        };
        kernels.push(each(&moving(first).and(self.claim_clearer()), "engine/grid_place"));
        kernels.extend(rest.chunks(3).map(|columns| each(&moving(columns), "engine/grid_move")));
        kernels
    }

    fn positions(&self) -> Scope {
        let column = &self.population.columns[0];
        let position = match self.population.scalar("z") {
            Some(_) => "agent.position",
            None => "vec3f(agent.position, 0.0)",
        };
        Scope::default().with("positions", self.population.state_buffer(column)).define(format!(
            "alias Positioned = {};\nfn position_of(agent: Positioned) -> vec3f {{ return {position}; }}",
            column.element
        ))
    }

    fn claim_clearer(&self) -> Scope {
        match &self.claims {
            Some(claims) => Scope::default().with("claims", claims.clone()).define(
                "var<storage, read_write> claims: array<u32>;\n\
                 fn clear_claim(agent: u32) { claims[agent] = 0u; }",
            ),
            None => Scope::default().define("fn clear_claim(agent: u32) {}"),
        }
    }
}
