//! Follows chosen agents, wherever the sort and the compaction move them.
//!
//! After each step on a torus, every agent looks its id up in the sorted list of tracks, and one
//! that is listed counts the edges that it has crossed. So a track is right however seldom it is
//! read. A reading gathers the listed agents into a few rows, and only those leave the GPU.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use encase::ShaderType;
use glam::Vec3;

use super::{Field, Population, Space};
use crate::gpu::{Array, DispatchSize, Kernel, Uniform};

/// Whether the slot holds anyone, and the laps.
const ROW_HEAD_WORDS: usize = 4;

/// The twin of that in `engine/track.wgsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Track {
    pub id: u64,
    slot: u32,
    spare: u32,
    position: [f32; 4],
    laps: [i32; 4],
}

impl Track {
    /// One that has yet to be seen.
    pub fn new(id: u64, [x, y, z]: [i32; 3]) -> Self {
        Self { id, laps: [x, y, z, 0], ..Self::default() }
    }

    pub fn laps(&self) -> [i32; 3] {
        std::array::from_fn(|axis| self.laps[axis])
    }
}

#[derive(Debug, ShaderType)]
struct Following {
    id: Field,
    period: Vec3,
    count: u32,
}

#[derive(Debug, ShaderType)]
struct Gathering {
    field: Field,
    first_word: u32,
    row_words: u32,
    count: u32,
}

pub struct Tracks<'a> {
    pub agents: &'a Population,
    pub space: Space,
    /// At least 1.
    pub count: u32,
}

impl Tracks<'_> {
    /// By rising id.
    pub fn list(&self) -> Array<Track> {
        static LIST: LazyLock<Array<Track>> = LazyLock::new(|| Array::zeroed("tracks", 0));
        LIST.with_length(self.count)
    }

    pub fn rows(&self) -> Array<u32> {
        static ROWS: LazyLock<Array<u32>> = LazyLock::new(|| Array::zeroed("tracked rows", 0));
        ROWS.with_length(self.count.saturating_mul(self.row_words() as u32))
    }

    /// Where a column's words begin in a row.
    pub fn first_word(&self, column: usize) -> usize {
        let before = self.agents.columns[..column].iter();
        ROW_HEAD_WORDS + before.map(|column| column.words as usize).sum::<usize>()
    }

    pub fn row_words(&self) -> usize {
        self.first_word(self.agents.columns.len())
    }

    fn period(&self) -> Vec3 {
        if self.space.wrapped { self.space.size } else { Vec3::ZERO }
    }

    pub fn follow(&self) -> Kernel {
        let (id, id_words) = self.agents.field(Some("id"));
        let following = Following { id, period: self.period(), count: self.count };
        (self.agents.books().and(self.agents.positions("positioned")))
            .with("following", &Uniform::constant("following", &following))
            .with("id_words", id_words)
            .with("tracks", &self.list())
            .kernel("engine/tracks_follow", self.agents.each_live())
    }

    /// Brings the list up to date, and fills the rows.
    pub fn gather(&self) -> Vec<Kernel> {
        let copy = |column: usize| {
            let gathering = Gathering {
                field: self.agents.field_at(column, 0),
                first_word: self.first_word(column) as u32,
                row_words: self.row_words() as u32,
                count: self.count,
            };
            (self.agents.books().with("gathering", &Uniform::constant("gathering", &gathering)))
                .with("tracks", &self.list())
                .with("words", self.agents.words(column))
                .with("rows", &self.rows())
                .kernel("engine/tracks_gather", DispatchSize::Items(self.count))
        };
        [self.follow()].into_iter().chain((0..self.agents.columns.len()).map(copy)).collect()
    }
}
