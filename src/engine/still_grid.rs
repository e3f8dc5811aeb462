//! A grid of things that never move, such as food. They are sorted once, and stay in order.
//!
//! The cells keep their counts. One that is removed sets a bit, and in the next step those that
//! are left close up and let the arrivals in: each follows from its place in its own cell, so only
//! the arrivals are counted and ranked. Lists per cell would move nothing at all, but a search
//! would chase pointers through memory, and could not take a sample of a crowd.

use std::mem::offset_of;

use glam::Vec3;

use super::{Counts, Grid, Population, Space, Spawner, TILE_ITEMS, clock, scan};
use crate::gpu::{Array, Bindings, Buffer, DispatchSize, Kernel, Sets};

/// Within a tile's words, as `engine/still_words.wgsl` lays them out. Each starts a cache line.
const FIRST_BITS_WORD: u32 = 32;
const FIRST_CLAIM_WORD: u32 = FIRST_BITS_WORD + 2 * TILE_ITEMS / 32;

/// For a population with one column, whose sets the merge swaps.
#[derive(Clone, Debug)]
pub struct StillGrid {
    pub grid: Grid,
    /// After [`Self::spawn`], takes out the removed and lets in the arrivals.
    pub merging: Vec<Kernel>,
    /// Takes out the removed between two steps, so that the live are packed as in any population.
    pub packing: Vec<Kernel>,
    /// Sorts a packed population afresh, after it has been made, loaded or edited.
    pub indexing: Vec<Kernel>,
    bindings: Bindings,
    arrivals: Buffer,
    per_second: f64,
}

impl StillGrid {
    /// So many arrive each second. Ranking them is quadratic in those that share a cell.
    pub fn new(population: &Population, space: Space, cell_size: Vec3, per_second: f64) -> Self {
        let mut grid = Grid::new(population, space, cell_size);
        (grid.starts, grid.keeps_counts) = (grid.starts.alternating(population.sets), true);
        let (label, capacity) = (|part| format!("{} {part}", population.name), population.capacity);
        let removed_sets = Sets::new();
        let side = Array::<u32>::zeroed(&label("removed side"), 1).alternating(Some(removed_sets));
        let words = capacity.saturating_add(capacity.div_ceil(TILE_ITEMS) * FIRST_CLAIM_WORD);
        let removals = Array::<u32>::zeroed(&label("removals"), words);
        // In powers of two, so that a slider seldom outgrows it.
        let room = Spawner { population, per_second }.max_arrivals().checked_next_power_of_two();
        let (room, stride) = (room.unwrap_or(capacity), population.columns[0].stride());
        let arrivals = Array::<u32>::scratch(&label("arrivals"), room).in_rows_of(stride);
        let links = Array::<[u32; 2]>::scratch(&label("arrival links"), room);
        let heads = Array::<u32>::scratch(&label("last arrivals"), grid.cell_count());
        let bindings = (clock::bindings().and(grid.bindings()))
            .with("removals", &removals.rarely_touched())
            .with("removed_side", &side)
            .with("next_removed_side", &side.spare())
            .with("cell_counts", &grid.cell_counts.rarely_touched())
            .with("still_counts", &population.counts)
            .with("arrival_links", &links)
            .with("last_arrivals", &heads.rarely_touched())
            .constant("FIRST_BITS_WORD", FIRST_BITS_WORD)
            .constant("FIRST_CLAIM_WORD", FIRST_CLAIM_WORD)
            .constant("REMOVED_WORD", offset_of!(Counts, removed) as u32 / 4);

        let merge = (population.books().and(bindings.clone()).and(population.positions("items")))
            .with("next_items", &population.words(0).spare())
            .with("next_starts", &grid.starts.spare())
            .with("arrivals", &arrivals)
            .kernel("engine/still_merge", population.each_merged());
        let merging = [
            grid.scan("merge").into(),
            vec![merge.then_swap(population.sets).then_swap([removed_sets])],
        ]
        .concat();
        let cells = DispatchSize::Items(grid.cell_count() + scan::ALIGNMENT);
        Self {
            packing: [vec![population.admitting(0)], merging.clone()].concat(),
            indexing: [vec![bindings.kernel("engine/still_clear", cells)], grid.sort()].concat(),
            arrivals: (*arrivals).clone(),
            grid,
            merging,
            bindings,
            per_second,
        }
    }

    /// What `engine/still_removal.wgsl` and `engine/still_removed.wgsl` need.
    pub fn bindings(&self) -> Bindings {
        self.bindings.clone()
    }

    /// Begins a step of `agents`, and has the world's file at `path` make the arrivals, as for a [`Spawner`].
    pub fn spawn(
        &self,
        agents: &Population,
        path: &'static str,
        bindings: &Bindings,
    ) -> [Kernel; 2] {
        let (population, column) = (&self.grid.population, &self.grid.population.columns[0]);
        let spawner = Spawner { population, per_second: self.per_second };
        let bindings = (bindings.clone().and(population.making_agents()).and(self.bindings()))
            .and(population.positions(column.name))
            .with(column.name, &self.arrivals.declaring(&column.declaration()))
            .define(format!(
                "fn arrival(slot: u32) -> Positioned {{ return {}[slot]; }}",
                column.name
            ))
            .import("engine/still_arrivals");
        [spawner.admit(agents), bindings.kernel(path, DispatchSize::Items(spawner.max_arrivals()))]
    }

    /// Follows the kernels that remove items, with the world's file at `path` as
    /// `engine/still_tally.wgsl` describes.
    pub fn tally(&self, path: &'static str, bindings: &Bindings) -> Kernel {
        let population = &self.grid.population;
        let tiles = population.capacity.div_ceil(TILE_ITEMS);
        (bindings.clone().and(self.bindings()).and(population.positions("items")))
            .import("engine/still_tally")
            .kernel(path, DispatchSize::Groups { groups: tiles, items: population.capacity / 32 })
    }

    /// Wraps kernels that change the population like any other.
    pub fn editing(&self, kernels: Vec<Kernel>) -> Vec<Kernel> {
        [&self.packing[..], &kernels, &self.indexing].concat()
    }
}
