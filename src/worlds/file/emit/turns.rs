//! The shaders and kernels of a world with `@turns` or `@one_per_cell`.
//!
//! In a turn, `act` bids for cells and asks for amounts, `settle` learns what came of that, and
//! `end_turn` carries it out. Only that changes what rules can see of a cell, so no rule races another.

use encase::ShaderType;

use super::blueprint::Parts;
use super::shader::Writer;
use super::{imports, lines};
use crate::engine::Spawner;
use crate::engine::occupancy::{Housing, Occupancy};
use crate::error::Result;
use crate::gpu::{DispatchSize, Kernel, Uniform};
use crate::worlds::Stage;
use crate::worlds::file::language::Site;
use crate::worlds::file::plan::{Plan, Step};
use crate::worlds::file::read::Leaf;
use crate::worlds::file::skeleton::filled;

/// Learns what has come of a bid, and leaves the cell in `won` if the agent has got it.
const LEARN_MOVE: &str = "let wanted = intents[slot].destination;
    let won = select(NO_CELL, wanted, wins_cell(wanted, bid_key(slot, MOVE)));";

/// The twin of that in `engine/turn.wgsl`.
#[derive(Debug, ShaderType)]
struct Turn {
    index: u32,
    count: u32,
}

impl Plan {
    /// The numbers in the copy of an agent that `occupant` reads.
    pub(super) fn copied_leaves(&self) -> impl Iterator<Item = &Leaf> {
        self.moving(self.step.occupying.map_or(0, |it| it.copied)).map(|(_, leaf, _)| leaf)
    }
}

impl Step {
    /// What `act` and `settle` leave for the end of a turn, as members of `Intent`.
    pub(super) fn turn_members(&self) -> impl Iterator<Item = String> {
        let members = [(self.moves(), "destination"), (self.books_in_turns(), "touched")];
        members.into_iter().filter(|(is_kept, _)| *is_kept).map(|(_, it)| format!("{it}: u32"))
    }

    /// The statements that fill those after a rule.
    pub(super) fn turn_stores(&self, site: Site) -> impl Iterator<Item = String> {
        let bid = "intents[slot].destination = bid_for(destination, bid_key(slot, MOVE));";
        let stores = [
            (self.moves() && site == Site::Act, bid),
            (self.books_in_turns(), "intents[slot].touched = last_touched;"),
        ];
        stores.into_iter().filter(|(is_kept, _)| *is_kept).map(|(_, it)| it.to_owned())
    }

    /// Those that give `settle` its `outcome`, and the `agent` in its new cell.
    pub(super) fn turn_loads(&self) -> impl Iterator<Item = String> {
        let loads = [
            (self.moves(), LEARN_MOVE),
            (self.moves(), "intents[slot].destination = won;"),
            (self.moves(), "outcome.moved = won != NO_CELL;"),
            (self.moves(), "if outcome.moved { agent.position = lowered(middle_of(won)); }"),
            (self.books_in_turns(), "last_touched = intents[slot].touched;"),
        ];
        loads.into_iter().filter(|(is_kept, _)| *is_kept).map(|(_, it)| it.to_owned())
    }
}

impl Writer<'_> {
    /// What every shader has, where there is one agent to a cell.
    pub fn occupants(&self) -> Result<String> {
        let (plan, shader) = (self.plan, self.shader);
        if plan.step.occupying.is_none() {
            return Ok(String::new());
        }
        let bids = shader.is_at(Site::Nests) || shader.calls("move_to");
        let learns = shader.is_at(Site::Settle) && plan.step.moves();
        let writes = bids || learns || shader.is_at(Site::Housing);
        let loads = plan.copied_leaves().zip(0..).map(|(leaf, word)| {
            let value = leaf.number.with_bits(&format!("occupancy_word(word + {word}u)"));
            format!("agent{} = {value};", leaf.path)
        });
        filled(
            "occupants",
            &[
                ("access", &if writes { "writing" } else { "reading" }),
                ("reads", &plan.step.occupying.is_some_and(|it| it.copied != 0)),
                ("words", &format!("{}u", plan.copied_leaves().count())),
                ("loads", &(lines(loads) + &self.naming("occupant"))),
            ],
        )
    }

    /// `intents` declares that buffer.
    pub fn housing(&self, intents: &str) -> Result<String> {
        let (step, mut wgsl, mut statements) = (&self.plan.step, String::new(), Vec::new());
        let only_dies = step.occupying.is_some() && step.dies && !step.breeds;
        if step.occupying.is_some() {
            let stores = self.plan.copied_leaves().zip(0..).map(|(leaf, word)| {
                let bits = leaf.number.bits(&format!("me{}", leaf.path));
                format!("atomicStore(&occupancy[word + {word}u], {bits});")
            });
            wgsl += &filled("publishing", &[("stores", &lines(stores))])?;
            let won = match (step.moves(), step.settles) {
                (false, _) => "let won = NO_CELL;",
                (true, false) => LEARN_MOVE,
                (true, true) => "let won = intents[slot].destination;",
            };
            let fate = if step.passes_fate() { "intents[slot].fate" } else { "0u" };
            statements.push(format!("{won} move_or_leave(slot, won, {fate});"));
            statements.extend(only_dies.then(|| format!("set_fate(slot, cause_in({fate}), 0u);")));
            statements.extend(
                (step.breeds).then(|| {
                    format!("if {fate} != 0u {{ homeless[slot] = children_in({fate}); }}")
                }),
            );
        }
        let books = step.books_in_turns();
        statements.extend(books.then(|| "book_cells(intents[slot].touched);".to_owned()));
        let files = imports(&[(only_dies, "engine/fates"), (books, "world_file/booking")]);
        let holes: [(&str, &dyn std::fmt::Display); 2] =
            [("imports", &format!("{intents}{files}")), ("statements", &lines(statements))];
        Ok(wgsl + &filled("turn_end", &holes)?)
    }
}

impl Parts<'_> {
    /// The stages in which the agents act and settle.
    pub fn acting(&self) -> Vec<Stage> {
        let agents = self.agents();
        let parts = [
            ("links", Site::MeetLinks, "world_file/links/meet_links"),
            ("integrate", Site::Act, "world_file/integrate"),
            ("metabolism", Site::Settle, "world_file/metabolism"),
            ("moves", Site::Housing, "world_file/end_turn"),
        ];
        let Some(count) = self.sizes.turns else {
            let stage = |(name, site, path)| {
                let each = self.with(site).import("engine/each_live");
                let kernel = self.runs(site).then(|| each.kernel(path, agents.each_live()));
                (kernel.is_some() || site == Site::Act).then(|| Stage::new(name, kernel))
            };
            return parts.into_iter().filter_map(stage).collect();
        };
        // Sized by the room, as wgpu would check each indirect dispatch with one of its own.
        let size = DispatchSize::Items(agents.capacity.div_ceil(count));
        let mut kernels = Vec::new();
        for index in 0..count {
            let turn = Uniform::constant("turn", &Turn { index, count });
            for (_, site, path) in parts.into_iter().filter(|(_, site, _)| self.runs(*site)) {
                let bindings = self.with(site).import("engine/each_in_turn").with("turn", &turn);
                kernels.push(bindings.kernel(path, size.clone()));
            }
            if self.plan.step.relating.is_some_and(|it| it.row.copy_words > 0) {
                let each = self.publishing(false, false).import("engine/each_in_turn");
                kernels.push(each.with("turn", &turn).kernel("world_file/publish", size.clone()));
            }
        }
        vec![Stage::new("turns", kernels)]
    }

    /// Gives a cell to each agent, or only to each of at most so many `newcomers`.
    fn seeking(&self, cells: &Occupancy, newcomers: Option<u32>) -> Vec<Kernel> {
        let bindings = self.with(Site::Housing).constant("ONLY_NEWCOMERS", newcomers.is_some());
        let clear = newcomers.is_none().then(|| cells.clear());
        let size = DispatchSize::Items(newcomers.unwrap_or(self.agents().capacity));
        let each = |path| bindings.kernel(path, size.clone());
        let contest = ["world_file/housing/seekers_bid", "world_file/housing/seekers_win"];
        let deal = ["world_file/housing/seekers_draw", "world_file/housing/seekers_enter"];
        let kernels = clear.into_iter().chain(contest.map(each)).chain(cells.ranking.clone());
        kernels.chain(deal.map(each)).collect()
    }

    pub fn housing(&self) -> Option<Housing> {
        self.occupancy.as_ref().map(|cells| Housing {
            tiling: cells.tiling,
            everyone: self.seeking(cells, None),
            newcomers: self.seeking(cells, Some(self.agents().capacity)),
        })
    }

    /// What follows the arrivals of a step.
    pub fn housing_arrivals(&self) -> Vec<Kernel> {
        let most = Spawner::max_per_step(self.sizes.arrivals).min(self.agents().capacity);
        let seeking = |cells| self.seeking(cells, Some(most));
        self.occupancy.as_ref().map(seeking).unwrap_or_default()
    }

    /// Lists the dead, and makes the children.
    pub fn listing_and_births(&self) -> Vec<Kernel> {
        let (compaction, each) = (&self.compaction, self.agents().each_live());
        let births = |path| compaction.births(path, &self.with(Site::Births));
        match &self.occupancy {
            _ if !self.plan.step.breeds => compaction.list(),
            None => [compaction.list(), self.before_births(), vec![births("world_file/offspring")]]
                .concat(),
            Some(cells) => {
                let housing = self.with(Site::Housing);
                let contest = [
                    self.with(Site::Nests).kernel("world_file/housing/children_bid", each.clone()),
                    housing.kernel("world_file/housing/children_win", each),
                ];
                let entry = [
                    births("world_file/housing/offspring"),
                    housing.kernel("world_file/housing/children_enter", compaction.each_litter()),
                ];
                // The room may grow while the dead are listed, so what `born` reads is made twice.
                let others = self.before_births();
                [&cells.ranking[..], &others, &contest, &compaction.list(), &others, &entry]
                    .concat()
            }
        }
    }
}
