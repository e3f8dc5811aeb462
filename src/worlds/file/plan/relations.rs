//! What agents do with each other at any distance: links, random partners, gifts and mates.

use super::shaders::{Planner, ShaderPlan};
use super::state::State;
use crate::engine::links::LinkChanges;
use crate::engine::roster::{MAX_REQUESTS, RosterRow};
use crate::worlds::file::language::{Ability, HOOKS, Site};
use crate::worlds::file::problem::{Checked, Problem};
use crate::worlds::file::read::{Item, Node, Parsed, SyntaxTree};

/// The helpers that give any agent, whose wide arrays may be changing.
const ANYONE: [&str; 3] = ["random_agent", "agent_with_id", "random_link_end"];
const REQUESTS: [&str; 3] = ["link_to", "link_to_parent", "unlink_from"];

#[derive(Clone, Copy, Debug)]
pub struct Relating {
    pub row: RosterRow,
    /// The fields that rules read from the roster.
    pub copied: u64,
    /// Whether they read the wide arrays of an agent that one of [`ANYONE`] gives.
    reads_anyones_arrays: bool,
    /// Whether the births do, so that it must first show the agents as they are by then.
    pub is_read_in_births: bool,
    /// With `@links`.
    pub links: Option<LinkChanges>,
}

/// Whether a measure with `arguments` of these types is over the links.
pub fn are_of_a_link(parsed: &Parsed, arguments: &[String]) -> bool {
    let with_fields = ["Link", "Agent", "Agent"].iter().take(arguments.len().max(1));
    (parsed.tree.has_links() && arguments == ["Agent", "Agent"])
        || (parsed.tree.has_link_fields() && with_fields.eq(arguments))
}

/// The most requests that one call of `item` makes, up to the limit.
fn most_requests(tree: &SyntaxTree, item: &Item) -> u32 {
    let loops = item.nodes().into_iter().filter_map(|node| match node {
        Node::Statement(it) if node.is_loop() => Some(it.span().range()),
        _ => None,
    });
    let loops: Vec<_> = loops.collect();
    let requests = item.mentions.iter().filter_map(|mention| {
        let each = match tree.function(&mention.name).zip(mention.call.as_ref()) {
            Some((callee, _)) => most_requests(tree, callee),
            None => REQUESTS.contains(&&*mention.name).into(),
        };
        let call = mention.call.as_ref()?;
        Some(if loops.iter().any(|it| it.contains(&call.start)) {
            each * MAX_REQUESTS
        } else {
            each
        })
    });
    requests.sum::<u32>().min(MAX_REQUESTS)
}

impl Planner<'_> {
    /// The fields that a hook reads of one of its arguments.
    fn read_of(&self, hook: &str, argument: &str) -> u64 {
        let hook = HOOKS.iter().find(|it| it.name() == hook);
        let hook = hook.filter(|it| self.parsed.tree.hook(it.name()).is_some());
        let place = |hook| {
            let mut arguments = self.parsed.arguments_of(hook).into_iter();
            Some((hook.name(), arguments.position(|it| *it.ident.name() == argument)?))
        };
        hook.and_then(place).map_or(0, |(name, place)| self.usages.of_argument(name, place).read)
    }

    pub(super) fn relating(&self) -> Checked<Option<Relating>> {
        let (tree, state) = (&self.parsed.tree, self.state);
        if !self.parsed.has_names {
            return Ok(None);
        }
        let call = |name: &str| tree.free_calls().find(|it| it.name == name)?.call.as_ref();
        let sent = tree.sent_members();
        let send = sent.first().and_then(|member| call(&format!("send_{}", member.name)));
        if let Some(send) = send.filter(|_| tree.doc.has("turns")) {
            return Err(Problem::at(send, "nothing can be sent with `@turns`")
                .hint("an agent whose turn is over would have no `settle` left to receive it in"));
        }
        let has_mates = call("breed_with").is_some();
        if let Some(mate) = call("mate").filter(|_| !has_mates) {
            return Err(Problem::at(mate, "this needs a call of `breed_with`"));
        }
        let mut leaves = state.fields.iter().flat_map(|it| it.leaves.iter().map(move |l| (it, l)));
        if let Some((field, _)) = leaves.find(|(_, it)| has_mates && it.name == "second_parent") {
            let message = "files already have a column `second_parent`; choose another name";
            return Err(Problem::at(&field.span, message));
        }

        let offsets = if self.read_of("meet_link", "offset") == 0 { 0 } else { u64::MAX };
        let copied = (self.read_of("meet_link", "other") | offsets & state.bit_of("position"))
            | (self.read_of("update_link", "a") | self.read_of("update_link", "b"))
            | (self.usages.of_results(&ANYONE) | self.usages.of_results(&["mate"]));
        let requests = HOOKS.iter().filter_map(|hook| {
            let is_repeated = ["meet", "meet_link"].contains(&hook.name());
            let each = most_requests(tree, tree.hook(hook.name())?);
            Some(if is_repeated { each * MAX_REQUESTS } else { each })
        });
        let row = RosterRow {
            copy_words: state.moving(copied).count() as u32,
            has_ids: call("id_of").is_some(),
            finds_ids: call("agent_with_id").is_some(),
            has_mates,
            requests: requests.sum::<u32>().min(MAX_REQUESTS),
            sums: sent.len() as u32,
        };
        let births = self.shader(&[Site::Births])?;
        let links = LinkChanges {
            cut: call("unlink").is_some() || call("die").is_some() || tree.doc.has("cull_above"),
            ask_to_break: row.requests > 0 && call("unlink_from").is_some(),
            ask_to_make: row.requests > 0 && call("link_to").or(call("link_to_parent")).is_some(),
        };
        Ok(Some(Relating {
            row,
            copied,
            reads_anyones_arrays: self.usages.of_results(&ANYONE) & state.wide_bits() != 0,
            is_read_in_births: births.calls("mate") || births.needs.contains(&Ability::Anyone),
            links: tree.has_links().then_some(links),
        }))
    }
}

impl Relating {
    /// How many a shader binds for all this.
    pub(super) fn storage_buffers(self, shader: &ShaderPlan, state: &State) -> usize {
        let is_at = |sites: &[Site]| sites.iter().any(|site| shader.is_at(*site));
        let walks = shader.is_at(Site::MeetLinks) || shader.calls("is_linked_to");
        let meets_fields = shader.is_at(Site::MeetLinks) && !state.links.is_empty();
        let has_link = meets_fields
            || is_at(&[Site::FoundLinks, Site::UpdateLinks, Site::LinkMeasures, Site::LinkPicture]);
        let counts_links = shader.is_at(Site::AgentMeasures) && self.links.is_some();
        let uses_roster = (walks || has_link || is_at(&[Site::Roster, Site::Births, Site::Nests]))
            || (shader.is_at(Site::Settle) && self.row.sums > 0)
            || shader.needs.iter().any(|need| Ability::WITH_NAMES.contains(need));
        let buffers = [
            uses_roster,
            has_link || shader.calls("random_link_end") || shader.calls("unlink"),
            walks || counts_links || shader.calls("degree") || shader.calls("degree_of"),
            walks,
        ];
        buffers.into_iter().filter(|is_bound| *is_bound).count()
    }

    pub(super) fn adjust(self, site: Site, shader: &mut ShaderPlan, parsed: &Parsed) -> Checked {
        if site == Site::Roster {
            shader.me.read = self.copied;
        }
        shader.has_loops |= shader.calls("agent_with_id") || shader.calls("is_linked_to");
        let anyone = ANYONE.into_iter().find(|name| shader.calls(name));
        shader.arrays.has_blanks |= anyone.is_some() || shader.calls("mate");
        let is_changing = shader.writes_wide || site == Site::Births;
        let mut calls = parsed.tree.free_calls().filter(|it| Some(&*it.name) == anyone);
        match calls.next().and_then(|it| Some((&it.name, it.call.as_ref()?))) {
            Some((name, call))
                if shader.arrays.uses_wide && is_changing && self.reads_anyones_arrays =>
            {
                let message =
                    format!("`{name}` would give an agent whose wide arrays are changing");
                Err(Problem::at(call, message)
                    .hint("read only its other fields, or call it in a function that changes none"))
            }
            _ => Ok(()),
        }
    }
}
