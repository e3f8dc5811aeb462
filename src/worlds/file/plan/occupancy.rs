//! `@one_per_cell` and `@turns`: what they ask of a step, and what cannot go with them.

use wgsl_parse::syntax::{Expression, ExpressionNode, UnaryOperator};

use super::shaders::{Planner, ShaderPlan};
use super::sizes::Sizes;
use super::state::State;
use crate::engine::occupancy::{MAX_CELLS, Tiling};
use crate::units::grouped;
use crate::worlds::file::language::Site;
use crate::worlds::file::problem::{Checked, Problem, Span};
use crate::worlds::file::read::{Doc, Item, Node, Parsed, member_span};

/// The hooks that must leave an agent where it is.
const STAYING: [&str; 3] = ["act", "settle", "after_birth"];

/// What a world with one agent to a cell makes use of.
#[derive(Clone, Copy, Debug)]
pub struct Occupying {
    pub moves: bool,
    /// The fields that `occupant` reads from a copy.
    pub copied: u64,
}

/// The first call of a `helper` in these `items`.
fn call_of(parsed: &Parsed, items: &[&Item], helper: &str) -> Option<Span> {
    let mut calls = parsed.helpers.used_by(&parsed.tree, items).into_iter();
    calls.find(|(mention, _)| mention.name == helper)?.0.call.clone()
}

/// If `target` is the position of the agent named `me`, or a part of it: the place of that word.
fn position_of(me: &str, target: &ExpressionNode) -> Option<Span> {
    fn is_named(me: &str, expression: &Expression) -> bool {
        match expression {
            Expression::TypeOrIdentifier(it) => *it.ident.name() == me,
            Expression::Parenthesized(it) => is_named(me, &it.expression),
            Expression::Unary(it) => {
                it.operator == UnaryOperator::Indirection && is_named(me, &it.operand)
            }
            _ => false,
        }
    }
    match target.node() {
        Expression::NamedComponent(it) if is_named(me, &it.base) => {
            member_span(target).filter(|_| *it.component.name() == "position")
        }
        Expression::NamedComponent(it) => position_of(me, &it.base),
        Expression::Indexing(it) => position_of(me, &it.base),
        _ => None,
    }
}

/// The plainest cases. The others are faults.
fn check_staying(hook: &Item) -> Checked {
    let Some(me) = hook.function().and_then(|it| it.parameters.first()) else { return Ok(()) };
    let mut assignments = hook.nodes().into_iter().filter_map(Node::assignment);
    let found = assignments.find_map(|(target, ..)| position_of(&me.ident.name(), target));
    found.map_or(Ok(()), |span| {
        Err(Problem::at(&span, format!("with `@one_per_cell`, `{}` cannot set this", hook.name))
            .hint("call move_to(position) in `act`"))
    })
}

impl Occupying {
    pub(super) fn plan(planner: &Planner<'_>, act: &ShaderPlan) -> Checked<Option<Self>> {
        let Planner { parsed, state, .. } = *planner;
        let tree = &parsed.tree;
        if let Some(meet) = tree.function("meet").filter(|_| tree.doc.has("turns")) {
            return Err(Problem::at(&meet.span, "`meet` cannot be used with `@turns`")
                .hint("neighbours are found once a step, so it would miss what earlier turns did")
                .hint("with `@one_per_cell`, occupant(position) gives the agent in a cell"));
        }
        if !tree.doc.has("one_per_cell") {
            return Ok(None);
        }
        tree.doc.one_of(&["one_per_cell", "open"])?;
        tree.doc.one_of(&["one_per_cell", "cull_above"]).map_err(|problem| {
            problem.hint("the cells limit the population already, and `@capacity` can lower that")
        })?;
        STAYING.into_iter().filter_map(|name| tree.function(name)).try_for_each(check_staying)?;
        if let Some(call) = call_of(parsed, &tree.reachable(tree.function("born")), "id") {
            return Err(Problem::at(&call, "with `@one_per_cell`, `id` cannot be used in `born`")
                .hint("a child gets its id only when it has won a cell"));
        }
        let occupant = call_of(parsed, &Vec::from_iter(&tree.items), "occupant");
        if let Some((call, (field, _))) = occupant.as_ref().zip(state.wide().next()) {
            let message = format!("`occupant` cannot copy the wide array `{}`", field.name);
            return Err(Problem::at(call, message).hint("`meet` can read a neighbour's"));
        }
        let copied = if occupant.is_some() { !state.bit_of("position") } else { 0 };
        Ok(Some(Self { moves: act.calls("move_to"), copied }))
    }

    /// Only teem writes a position, but it must see that a rule has left that alone.
    pub(super) fn adjust(self, site: Site, shader: &mut ShaderPlan, state: &State) {
        let position = state.bit_of("position");
        match site {
            Site::Act | Site::Settle | Site::Births | Site::Nests => {
                shader.me.read |= position;
                shader.me.written &= !position;
            }
            Site::Housing => (shader.me.read, shader.me.written) = (self.copied, position),
            _ => {}
        }
        shader.has_loops |= shader.calls("random_empty_cell");
    }
}

impl Sizes {
    pub fn tiling(&self) -> Tiling {
        Tiling { space: self.space, cells: self.lattice }
    }

    /// With `@one_per_cell`, there is room for no more agents than cells.
    pub(super) fn within_cells(self, world: &Doc) -> Checked<Self> {
        let Some(annotation) = world.get("one_per_cell") else { return Ok(self) };
        let cells = self.tiling().count();
        let refusal = if self.is_open {
            "`@one_per_cell` needs edges that wrap or are walls".to_owned()
        } else if cells > MAX_CELLS {
            format!("`@one_per_cell` allows at most {} cells", grouped(MAX_CELLS))
        } else if self.founders > cells {
            let [agents, cells] = [self.founders, cells].map(grouped);
            format!("{agents} agents do not fit into {cells} cells, with one to a cell")
        } else {
            // Agents are drawn a quarter of this in radius.
            let widest = 1.8 * self.space.size.x / self.lattice.x as f32;
            return Ok(Self {
                capacity: self.capacity.min(cells),
                grows: self.grows && self.capacity < cells,
                spacing: self.spacing.min(widest),
                ..self
            });
        };
        Err(Problem::at(&annotation.span, refusal))
    }
}
