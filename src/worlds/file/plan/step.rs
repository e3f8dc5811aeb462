//! What a step of the world consists of.

use super::occupancy::Occupying;
use super::relations::Relating;
use super::shaders::{JOINT, Planner};
use crate::worlds::file::language::{Ability, Site};
use crate::worlds::file::problem::Checked;

#[derive(Debug)]
pub struct Step {
    pub meets: bool,
    pub settles: bool,
    pub claims: bool,
    pub breeds: bool,
    pub dies: bool,
    /// Whether a step can end with deaths or births.
    pub has_turnover: bool,
    /// Whether `act` may make an agent die or breed.
    pub has_fate_in_act: bool,
    /// The lattices that agents add to, and those that they take from.
    pub deposited: Vec<usize>,
    pub taken: Vec<usize>,
    /// Whether a step ends by rewriting the cells. That kernel also keeps the books of a world
    /// without agents.
    pub rewrites_cells: bool,
    /// Whether `act` runs in the kernel of `meet`. That saves storing the senses, and is possible
    /// where an agent is so small that all of it can be written anew. A wide array is changed in
    /// place, so no neighbour may be reading it then.
    pub acts_at_once: bool,
    /// The fields that `settle` reads of a prize or a claimant.
    pub party_fields: u64,
    /// Whether the parties to a contest leave copies of their wide arrays, as `settle` changes the
    /// originals.
    pub stages_wide_arrays: bool,
    /// Whether `meet` only adds to a few senses, so that a call in vain is cheap and harmless.
    pub is_meet_plain: bool,
    /// Whether one thread can search for several agents. It then runs their rules in turn, which
    /// must leave nothing behind in it. In 2D a search has too few candidates for that to pay.
    pub can_share_walks: bool,
    /// The candidates that a search loads at once.
    pub batch: u32,
    /// With `@one_per_cell`.
    pub occupying: Option<Occupying>,
    /// Where agents reach each other at a distance.
    pub relating: Option<Relating>,
    pub has_turns: bool,
    /// Whether the agents are put into the grid's order. A turn's few agents then sweep over the
    /// cells, where they would jump about in memory.
    pub sorts: bool,
}

impl Step {
    pub(super) fn plan(planner: &Planner<'_>) -> Checked<Self> {
        let Planner { parsed, state, .. } = *planner;
        let (meet, act) = (planner.shader(&[Site::Meet])?, planner.shader(&[Site::Act])?);
        let settle = planner.shader(&[Site::Settle])?;
        let rules_call = |helper: &str| act.calls(helper) || settle.calls(helper);
        let stocks = |verb: &str| {
            let is_used =
                |index: &usize| rules_call(&format!("{verb}_{}", state.stocks[*index].name));
            (0..state.stocks.len()).filter(is_used).collect()
        };
        let (meets, claims) = (planner.has_hooks(Site::Meet), meet.calls("claim"));
        let (breeds, dies) = (rules_call("breed"), rules_call("die"));
        let meets_wide_arrays = meet.other & state.wide_bits() != 0;
        // A batch pays where all of a neighbour comes in one load, unless the senses need its
        // registers. Runs are longer in 3D.
        let is_one_load = state.moving(meet.other).all(|(.., column)| column == 0);
        let occupying = Occupying::plan(planner, &act)?;
        let (deposited, taken): (Vec<_>, Vec<_>) = (stocks("deposit"), stocks("take"));
        let has_turns = parsed.tree.doc.has("turns");
        let is_meet_plain = state.senses.len() <= 4
            && !(claims || meets_wide_arrays)
            && ![Ability::Chance, Ability::Asks, Ability::Sends]
                .iter()
                .any(|it| meet.needs.contains(it));
        Ok(Self {
            can_share_walks: (parsed.dimensions == 3 && is_meet_plain && is_one_load)
                && taken.is_empty()
                && !(meet.has_loops || meet.arrays.uses_wide || parsed.has_names || has_turns),
            rewrites_cells: !(deposited.is_empty() && taken.is_empty() && parsed.has_agents)
                || state.stocks.iter().any(|stock| stock.dynamics().is_some())
                || (!state.stocks.is_empty() && planner.has_hooks(Site::UpdateCells)),
            occupying,
            relating: planner.relating()?,
            has_turns,
            sorts: meets || ["turns", "cell"].into_iter().all(|name| parsed.tree.doc.has(name)),
            meets,
            settles: planner.has_hooks(Site::Settle),
            claims,
            breeds,
            dies,
            has_turnover: breeds || dies || parsed.tree.doc.has("cull_above"),
            has_fate_in_act: act.calls("die") || act.calls("breed"),
            deposited,
            taken,
            acts_at_once: (meets && state.column_count() == 1 && occupying.is_none())
                && !parsed.has_names
                && !(claims || meets_wide_arrays || planner.shader(JOINT)?.arrays.is_by_value),
            party_fields: planner.usages.of_argument("settle", 1).of_members,
            stages_wide_arrays: claims && settle.arrays.is_by_value && settle.writes_wide,
            is_meet_plain,
            batch: if is_one_load && state.senses.len() <= 8 {
                parsed.dimensions as u32 + 1
            } else {
                1
            },
        })
    }

    /// Whether `meet` and `act` leave anything for `settle`.
    pub fn has_intents(&self) -> bool {
        let for_turn = self.moves() || self.books_in_turns();
        self.claims || !self.taken.is_empty() || self.passes_fate() || for_turn
    }

    /// Whether an agent's fate is among those. With one to a cell, `settle` leaves it there too.
    pub fn passes_fate(&self) -> bool {
        (self.settles && self.has_fate_in_act) || (self.occupying.is_some() && self.has_turnover)
    }

    pub fn moves(&self) -> bool {
        self.occupying.is_some_and(|it| it.moves)
    }

    /// Whether each turn changes the lattice for the next.
    pub fn books_in_turns(&self) -> bool {
        self.has_turns && !(self.deposited.is_empty() && self.taken.is_empty())
    }

    /// The rule that tells the engine who dies and who breeds.
    pub fn fate_site(&self) -> Option<Site> {
        let site = if self.settles { Site::Settle } else { Site::Act };
        ((self.breeds || self.dies) && self.occupying.is_none()).then_some(site)
    }
}
