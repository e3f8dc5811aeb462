//! Whether a file has world state.
//!
//! A file may use the names of its struct and its hooks for things of its own. So a function is one
//! of these hooks only if it has the hook's signature, and the file itself never calls it.

use wgsl_parse::syntax::{Expression, TypeExpression};

use super::tree::{Item, SyntaxTree};
use crate::worlds::file::language::{GLOBAL_HOOKS, Hook};

impl SyntaxTree {
    /// The file's function for the hook `name`.
    pub fn hook(&self, name: &str) -> Option<&Item> {
        let is_meant = |item: &&Item| {
            let is_called =
                self.items.iter().flat_map(|it| self.uses(it)).any(|it| it.name == name);
            !is_called && self.has_signature_of_global_hook(item)
        };
        let hook = Hook::named(name).filter(|hook| self.has_links() || !hook.is_of_links());
        let item = hook.and(self.function(name));
        let item = item.filter(|_| name != "shape" || self.has_shapes());
        if GLOBAL_HOOKS.contains(&name) { item.filter(is_meant) } else { item }
    }

    /// Whether it calls the helper `shaped`. Otherwise the name `shape` is the file's to use.
    pub fn has_shapes(&self) -> bool {
        let mut mentions = self.items.iter().flat_map(|item| &item.mentions);
        self.item("shaped").is_none() && mentions.any(|it| it.name == "shaped" && it.call.is_some())
    }

    /// Whether `Globals` is the world's state.
    pub fn has_globals(&self) -> bool {
        !self.members_of("Globals").is_empty()
            && GLOBAL_HOOKS.into_iter().any(|name| self.hook(name).is_some())
    }

    /// Whether the name `globals` stands for that state.
    pub fn offers_globals(&self) -> bool {
        self.has_globals() && self.item("globals").is_none()
    }

    /// Which argument of `update_globals` has the measures. A world with no state has no other.
    pub fn place_of_measures(&self) -> Option<usize> {
        let arguments = &self.hook("update_globals")?.function()?.parameters;
        arguments.iter().position(|argument| self.is_measures(&argument.ty))
    }

    fn has_signature_of_global_hook(&self, item: &Item) -> bool {
        let Some(function) = item.function() else { return false };
        let types: Vec<_> = function.parameters.iter().map(|argument| &argument.ty).collect();
        match (&*item.name, &types[..], &function.return_type) {
            ("found_globals", [], Some(result)) => self.resolved(result) == "Globals",
            ("update_globals", [], None) => true,
            ("update_globals", [only], None) => self.is_state(only) || self.is_measures(only),
            ("update_globals", [state, all], None) => self.is_state(state) && self.is_measures(all),
            _ => false,
        }
    }

    /// Whether it points to `Globals`.
    fn is_state(&self, ty: &TypeExpression) -> bool {
        let target = ty.template_args.iter().flatten().nth(1).map(|it| it.expression.node());
        self.resolved(ty) == "ptr"
            && matches!(target, Some(Expression::TypeOrIdentifier(it)) if self.resolved(it) == "Globals")
    }

    fn is_measures(&self, ty: &TypeExpression) -> bool {
        self.resolved(ty) == "Measures" && self.item("Measures").is_none()
    }
}
