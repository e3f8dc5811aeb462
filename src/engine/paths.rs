//! Lattices that hold each cell's distance from the nearest goal, round walls.
//!
//! The lengths spread from the goals in rounds, until nothing changes. A thread sweeps one tile of
//! cells, and only in the round after something in it or at its edge has changed. Lengths are whole
//! numbers that only fall, so the order of the threads cannot change where they end.

use glam::UVec3;

use super::lattice::Stocks;
use crate::error::{Error, Result};
use crate::gpu::{Array, Bindings, Dispatch, DispatchSize, Kernel, Memory};

/// What a cell holds from which no goal can be reached, as in `helper_distance.wgsl`.
pub const NO_PATH: f64 = 1e9;
/// The side of a tile, in cells.
const TILE: u32 = 8;
const ROUNDS_PER_SUBMIT: usize = 32;
/// The bits of [`Paths::news`].
const CHANGED: u32 = 1;
const TOO_LONG: u32 = 2;

/// The places of three stocks.
#[derive(Clone, Copy, Debug)]
pub struct Distance {
    pub own: usize,
    pub goal: usize,
    pub wall: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Paths {
    /// That of the lattice which it fills.
    pub name: String,
    /// One that begins, two for rounds in turn, and one that stores the result.
    pub kernels: [Kernel; 4],
    news: Array<u32>,
}

impl Paths {
    /// They share their working memory.
    pub fn all(stocks: &Stocks, distances: &[Distance]) -> Vec<Self> {
        let (cells, size) =
            (stocks.cells.capacity, stocks.cells.lattice_size.unwrap_or(UVec3::ONE));
        let tiles = size.x.div_ceil(TILE).saturating_mul(size.y.div_ceil(TILE));
        let lengths = Array::<u32>::scratch("path lengths", cells);
        // The last round leaves them all at zero.
        let awake = ["even", "odd"].map(|it| Array::<u32>::zeroed(&format!("{it} tiles"), tiles));
        let news = Array::zeroed("path news", 1);
        let names: Vec<_> = stocks.cells.scalars().map(|(_, field)| &field.name).collect();
        let paths = |&Distance { own, goal, wall }: &Distance| {
            let own_bindings = |round: usize| {
                (Bindings::default().with("lengths", &lengths).with("news", &news))
                    .with("awake", &awake[round % 2])
                    .with("woken", &awake[1 - round % 2])
                    .constant("TILE", TILE)
                    .constant("CHANGED", CHANGED)
                    .constant("TOO_LONG", TOO_LONG)
            };
            let bindings = |round| stocks.bindings().and(own_bindings(round));
            let begin = (bindings(1).constant("GOAL_STOCK", goal as u32))
                .constant("HAS_WALLS", wall.is_some())
                .constant("WALL_STOCK", wall.unwrap_or(goal) as u32)
                .kernel("engine/paths_begin", DispatchSize::Items(cells));
            let round = |it| bindings(it).kernel("engine/paths_round", DispatchSize::Items(tiles));
            let store = own_bindings(0).constant("OWN_STOCK", own as u32);
            Self {
                name: names[own].clone(),
                kernels: [
                    begin,
                    round(0),
                    round(1),
                    stocks.rewrite("engine/paths_store", &store, false),
                ],
                news: news.clone(),
            }
        };
        distances.iter().map(paths).collect()
    }

    /// Brings the lattice up to date with its goals and walls, in each replicate of `memory`.
    pub async fn find(&self, memory: &Memory) -> Result<()> {
        let [begin, rounds @ .., store] = &self.kernels;
        memory.run([begin])?;
        let rounds = Dispatch::all(memory, rounds)?;
        let mut all_news = 0;
        loop {
            let mut encoder = memory.gpu().encoder();
            memory.clear(&mut encoder, &self.news)?;
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
            rounds.iter().cycle().take(ROUNDS_PER_SUBMIT).for_each(|it| it.record(&mut pass, &[]));
            drop(pass);
            let each = memory.read_each(encoder, &[((*self.news).clone(), 4)]).await?;
            let news =
                each.iter().fold(0, |all, own| all | bytemuck::pod_read_unaligned::<u32>(own));
            all_news |= news;
            if news & CHANGED == 0 {
                break;
            }
        }
        if all_news & TOO_LONG != 0 {
            let name = &self.name;
            return Err(Error::input(format!("a path of `{name}` is over 1,800,000 cells long")));
        }
        memory.run([store])
    }
}
