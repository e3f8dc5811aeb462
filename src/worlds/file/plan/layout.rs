//! How many buffers an agent's fields and senses are spread over.
//!
//! More are better: a stage loads less, and an adapter limits the size of one buffer. But it also
//! limits how many a shader can bind. No choice here changes a result.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::field::DeclaredField;
use super::shaders::{ColumnAccess, ShaderPlan};
use super::state::State;
use super::step::Step;
use super::{Plan, Sizes};
use crate::gpu::MAX_STORAGE_BUFFERS;
use crate::worlds::file::language::{Ability, Site};
use crate::worlds::file::read::Wide;

const MOST_WIDE_COLUMNS: usize = 5;
const MOST_SENSE_BUFFERS: usize = 3;
/// Where the room may grow. With so many to a column, 1.1 million agents fit the 128 MiB that every
/// adapter binds.
const WORDS_PER_WIDE_COLUMN: usize = 28;
/// Wide arrays and their columns begin at multiples of this many words, so that no vector is cut.
const ALIGNMENT: usize = 4;

/// What a layout may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Allowance {
    /// In one shader.
    pub storage_buffers: u32,
    pub cuts_wide_arrays: bool,
}

impl Allowance {
    pub const WIDEST: Self = Self { storage_buffers: MAX_STORAGE_BUFFERS, cuts_wide_arrays: true };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub moving_columns: usize,
    pub wide_columns: usize,
    /// With 0, any senses share the buffer of the intents.
    pub sense_buffers: usize,
    /// Whether an agent's founder and generation share the column of its id.
    pub joins_lineage: bool,
}

/// An agent's wide arrays are one row of words, in which this one has its `words`.
pub struct WideArray<'a> {
    pub field: &'a DeclaredField,
    pub shape: Wide,
    pub words: Range<usize>,
}

/// A column's number, and the words of that row which it holds.
pub type WidePart = (usize, Range<usize>);

impl State {
    pub fn wide_arrays(&self) -> Vec<WideArray<'_>> {
        let mut arrays: Vec<WideArray<'_>> = Vec::new();
        for (field, shape) in self.wide() {
            let start = arrays.last().map_or(0, |last| last.words.end);
            let words = field.leaves.len().div_ceil(1 + usize::from(field.packing.is_some()));
            let words = start..start + words.next_multiple_of(ALIGNMENT);
            arrays.push(WideArray { field, shape, words });
        }
        arrays
    }

    fn wide_words(&self) -> usize {
        self.wide_arrays().last().map_or(0, |last| last.words.end)
    }
}

impl Plan {
    /// Whether the wide arrays of all agents will always fit one buffer. Shaders then reach an item
    /// without asking where it lies, and an agent's lie together.
    pub fn fits_one_wide_column(&self, sizes: &Sizes, largest_buffer: u64) -> bool {
        let bytes = 4 * self.state.wide_words() as u64 * u64::from(sizes.capacity);
        !sizes.grows && bytes <= largest_buffer
    }

    /// The cuts follow from the number of columns alone.
    pub fn wide_parts(&self) -> Vec<WidePart> {
        let (words, count) = (self.state.wide_words(), self.layout.wide_columns);
        let cut = |part: usize| words / ALIGNMENT * part / count * ALIGNMENT;
        (0..count).map(|part| (part, cut(part)..cut(part + 1))).collect()
    }
}

impl Layout {
    /// The widest that fits, or else the narrowest.
    pub fn within(
        Allowance { storage_buffers, cuts_wide_arrays }: Allowance,
        state: &State,
        step: &Step,
        shaders: &BTreeMap<Site, ShaderPlan>,
    ) -> Self {
        let down_from = |most: usize| (most.min(1)..=most).rev();
        let most_wide = if cuts_wide_arrays { MOST_WIDE_COLUMNS } else { 1 };
        let wide = state.wide_words().div_ceil(WORDS_PER_WIDE_COLUMN).min(most_wide);
        let senses = state.senses.len().div_ceil(4).min(MOST_SENSE_BUFFERS);
        let mut choices = Vec::new();
        for moving_columns in down_from(state.column_count()) {
            let own = down_from(wide).flat_map(|wide| down_from(senses).map(move |it| (wide, it)));
            let shared = down_from(wide).map(|wide| (wide, 0)).filter(|_| step.has_intents());
            choices.extend(own.chain(shared).map(|(wide_columns, sense_buffers)| Self {
                moving_columns,
                wide_columns,
                sense_buffers,
                joins_lineage: false,
            }));
        }
        let joined = choices.iter().map(|apart| Self { joins_lineage: step.breeds, ..*apart });
        choices.extend(joined.collect::<Vec<_>>());
        let fits = |layout: &Self| {
            let mut needed = shaders.values().map(|it| layout.storage_buffers(it, state, step));
            needed.all(|needed| needed <= storage_buffers as usize)
        };
        choices[choices.iter().position(fits).unwrap_or(choices.len() - 1)]
    }

    /// The most that a kernel with this `shader` in it binds.
    pub fn storage_buffers(self, shader: &ShaderPlan, state: &State, step: &Step) -> usize {
        let (makes, is_at) = (shader.access == ColumnAccess::Makes, |site| shader.is_at(site));
        let fields = shader.me.read | shader.me.written | shader.other;
        let columns = state.moving(if makes { u64::MAX } else { fields });
        let columns: BTreeSet<_> =
            columns.map(|(.., it)| it.min(self.moving_columns - 1)).collect();
        let passes_senses =
            [Site::Meet, Site::MeetLinks, Site::Act].into_iter().any(is_at) && !step.acts_at_once;
        let is_in_contest = is_at(Site::Meet) || is_at(Site::Act) || is_at(Site::Settle);
        let shares_intents = passes_senses && self.sense_buffers == 0 && !state.senses.is_empty();
        let has_intents = if is_at(Site::Act) || is_at(Site::Settle) {
            step.has_intents()
        } else {
            is_in_contest && step.claims
        };
        let takes = is_at(Site::Settle) && !step.taken.is_empty();
        let changes_cells = takes
            || (shader.needs.contains(&Ability::Takes) && !step.taken.is_empty())
            || state.stocks.iter().any(|stock| shader.calls(&format!("deposit_{}", stock.name)));
        let when = |holds: bool, buffers: usize| if holds { buffers } else { 0 };
        columns.len()
            + when(shader.access == ColumnAccess::Rewrites, 1)
            + when(makes || shader.arrays.uses_wide, self.wide_columns)
            + when(passes_senses, self.sense_buffers)
            + when(has_intents || shares_intents, 1)
            + when(is_in_contest && step.claims, 1)
            + when(step.breeds && !self.joins_lineage && (makes || shader.calls("generation")), 1)
            + when(takes || shader.needs.contains(&Ability::Lattice), state.stocks.len().min(1))
            + when(step.occupying.is_some() && shader.needs.contains(&Ability::Lattice), 1)
            + when(step.moves() && is_in_contest && !shader.needs.contains(&Ability::Lattice), 1)
            + when(step.occupying.is_some() && is_at(Site::Births), 1)
            + when(changes_cells, 1)
            + when(shader.arrays.uses_tables, 1)
            + step.relating.map_or(0, |relating| relating.storage_buffers(shader, state))
            + when(step.fate_site().is_some_and(is_at), 1)
            + shader.sites.iter().map(|site| template_buffers(*site, shader)).max().unwrap_or(0)
    }
}

/// What the kernels of a site bind in any world. A rule has three for its faults: the totals, and
/// the handles and identities that name the agent.
fn template_buffers(site: Site, shader: &ShaderPlan) -> usize {
    match site {
        Site::Found | Site::Arrive | Site::Act | Site::Settle => 3,
        Site::Roster | Site::FoundLinks | Site::UpdateLinks | Site::MeetLinks => 3,
        Site::LinkMeasures => 4,
        // With the starts of the grid's cells, or the records of the reduction.
        Site::Meet | Site::AgentMeasures | Site::CellMeasures | Site::DerivedMeasures => 4,
        Site::FoundGlobals | Site::Globals => 3,
        Site::Births | Site::Network | Site::Nests => 5,
        Site::Housing => 7,
        Site::FoundCells | Site::UpdateCells | Site::PaintCells => 5,
        Site::Picture if shader.needs.contains(&Ability::Agent) => 8,
        Site::Picture => 6 + usize::from(shader.arrays.uses_wide),
        Site::LinkPicture => {
            let has_handles = shader.arrays.uses_wide || shader.needs.contains(&Ability::Names);
            let of_layer = if shader.calls("tapered") { 4 } else { 2 };
            of_layer + usize::from(has_handles) + usize::from(shader.calls("id_of"))
        }
    }
}
