//! Whether a file's agents reach each other at a distance, and the helpers that it gets for that.
//!
//! Only `@links` makes `Link` and the hooks of links teem's, so a file without it may use those names
//! for things of its own.

use wgsl_parse::syntax::FormalParameter;

use super::Parsed;
use super::helpers::{HELPER, Helpers};
use super::print::{Print, Renamed};
use super::tree::{Item, Member, Mention, SyntaxTree};
use crate::worlds::file::language::{Ability, Hook};
use crate::worlds::file::problem::Checked;
use crate::worlds::file::skeleton::filled;

impl SyntaxTree {
    pub fn has_links(&self) -> bool {
        self.doc.has("links")
    }

    /// Without any, hooks leave out their argument `link`.
    pub fn has_link_fields(&self) -> bool {
        self.has_links() && !self.members_of("Link").is_empty()
    }

    /// Each call of a function that the file does not define.
    pub fn free_calls(&self) -> impl Iterator<Item = &Mention> {
        let mentions = self.items.iter().flat_map(|item| &item.mentions);
        mentions.filter(|it| it.call.is_some() && self.item(&it.name).is_none())
    }

    /// The members of `Agent` that some rule sends.
    pub fn sent_members(&self) -> Vec<&Member> {
        let is_sent = |member: &&Member| {
            let mut calls = self.free_calls().filter_map(|it| it.name.strip_prefix("send_"));
            ["f32", "u32", "i32"].contains(&&*self.resolved(&member.ty))
                && calls.any(|name| name == member.name)
        };
        self.members_of("Agent").iter().filter(is_sent).collect()
    }
}

/// The helpers that send, and the type of `outcome.received`.
pub(super) fn for_sending(file: &SyntaxTree) -> Checked<String> {
    let (mut wgsl, mut members) = (String::new(), String::new());
    for (index, member) in file.sent_members().into_iter().enumerate() {
        let (name, ty) = (&member.name, file.resolved(&member.ty));
        wgsl += &filled("helper_send", &[("name", name), ("type", &ty), ("index", &index)])?;
        members += &format!("{name}: {ty}, ");
    }
    wgsl.extend((!members.is_empty()).then(|| format!("struct {HELPER}Received {{ {members}}}\n")));
    Ok(wgsl)
}

impl Helpers {
    /// Whether each agent must carry its name.
    pub(super) fn need_names(&self, file: &SyntaxTree) -> Checked<bool> {
        let mut needs = Vec::new();
        for (_, helper) in self.used_by(file, &Vec::from_iter(&file.items)) {
            needs.extend(self.needs(helper)?);
        }
        Ok(file.has_links() || needs.iter().any(|need| Ability::WITH_NAMES.contains(need)))
    }
}

impl Parsed {
    /// The arguments that teem gives a hook of this file.
    pub fn arguments_of(&self, hook: &Hook) -> Vec<&FormalParameter> {
        let signature = self.helpers.signature_of(hook).and_then(Item::function);
        let printer = Renamed(&self.helpers.0, str::to_owned);
        let is_given = |it: &&FormalParameter| {
            self.tree.has_link_fields() || !printer.ty(&it.ty).contains("Link")
        };
        signature.into_iter().flat_map(|it| &it.parameters).filter(is_given).collect()
    }
}
