//! A WGSL text as `wgsl-parse` reads it: its declarations, their docs, and what each one names.

use std::collections::{BTreeMap, HashMap};

use wgsl_parse::parser::TranslationUnitParser;
use wgsl_parse::syntax::{Function, GlobalDeclaration, GlobalDeclarationNode, TypeExpression};

use super::annotations::Doc;
use super::comments::Comments;
use super::node::Node;
use super::tokens::Tokens;
use super::wording::in_plain_words;
use crate::worlds::file::language::Place;
use crate::worlds::file::limits::{MAX_CALL_DEPTH, MAX_INLINED_TOKENS, check_limit};
use crate::worlds::file::problem::{Checked, Problem, Span};

#[derive(Debug)]
pub struct SyntaxTree {
    pub text: String,
    pub tokens: Tokens,
    /// From the `//!` comments.
    pub doc: Doc,
    pub items: Vec<Item>,
    by_name: HashMap<String, usize>,
}

/// A struct, a function, a constant or an alias.
#[derive(Debug)]
pub struct Item {
    pub name: String,
    /// Of the name.
    pub span: Span,
    pub whole: Span,
    pub doc: Doc,
    pub members: Vec<Member>,
    pub mentions: Vec<Mention>,
    pub declaration: GlobalDeclaration,
}

#[derive(Debug)]
pub struct Member {
    pub name: String,
    /// Of the name.
    pub span: Span,
    pub whole: Span,
    pub doc: Doc,
    pub ty: TypeExpression,
}

/// A name that an item uses.
#[derive(Debug)]
pub struct Mention {
    pub name: String,
    /// Its place, if it is called.
    pub call: Option<Span>,
}

impl Item {
    fn of(node: GlobalDeclarationNode, tokens: &Tokens) -> Option<Self> {
        let (whole, declaration) = (node.span().range(), node.into_inner());
        let members = match &declaration {
            GlobalDeclaration::Void | GlobalDeclaration::ConstAssert(_) => return None,
            GlobalDeclaration::Struct(it) => &it.members[..],
            _ => &[],
        };
        let members = members.iter().map(|member| {
            let (name, whole) = (member.ident.to_string(), member.span().range());
            let span = whole.start..whole.start + name.len();
            Member { name, span, whole, doc: Doc::default(), ty: member.ty.clone() }
        });
        let mentions = Node::all_in(&declaration).into_iter().filter_map(|node| {
            let (ty, call) = match (node, node.call()) {
                (Node::Type(ty), _) => (ty, None),
                (_, call) => call.map(|(call, span)| (&call.ty, Some(span)))?,
            };
            Some(Mention { name: ty.ident.to_string(), call })
        });
        let name = tokens.index_at(whole.start) + 1;
        Some(Self {
            name: tokens.get(name).to_owned(),
            span: tokens.spans.get(name)?.clone(),
            doc: Doc::default(),
            members: members.collect(),
            mentions: mentions.collect(),
            whole,
            declaration,
        })
    }

    pub fn function(&self) -> Option<&Function> {
        match &self.declaration {
            GlobalDeclaration::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn nodes(&self) -> Vec<Node<'_>> {
        Node::all_in(&self.declaration)
    }

    /// A variable may have the name of a function, but is not called.
    pub fn answers(&self, mention: &Mention) -> bool {
        self.function().is_none() || mention.call.is_some()
    }
}

/// naga says better what it expected, if it stumbles at the same place.
fn syntax_error(error: wgsl_parse::Error, tokens: &Tokens) -> Problem {
    let index = tokens.index_at(error.span.start).min(tokens.spans.len().saturating_sub(1));
    let span = tokens.spans.get(index).cloned().unwrap_or_default();
    let earliest = tokens.spans.get(index.wrapping_sub(1)).map_or(0, |before| before.end);
    let nagas = naga::front::wgsl::parse_str(&tokens.code).err().filter(|theirs| {
        let mut places = theirs.labels().filter_map(|(place, _)| place.to_range());
        theirs.message().starts_with("expected") && places.any(|place| place.end >= earliest)
    });
    let ours = || format!("`{}` cannot stand here", tokens.get(index));
    Problem::at(&span, nagas.map_or_else(ours, |theirs| in_plain_words(theirs.message())))
}

impl SyntaxTree {
    /// `functions` says what the doc comments of its functions are about.
    pub fn parse(text: &str, functions: Place) -> Checked<Self> {
        let tokens = Tokens::of(text)?;
        tokens.check()?;
        let unit = TranslationUnitParser::new().parse(tokens.for_parser());
        let unit = unit.map_err(|error| syntax_error(error.into(), &tokens))?;
        let items = unit.global_declarations.into_iter().filter_map(|node| Item::of(node, &tokens));
        let items: Vec<_> = items.collect();
        let by_name = items.iter().map(|item| item.name.clone()).zip(0..).collect();
        let mut tree = Self { text: text.to_owned(), tokens, doc: Doc::default(), items, by_name };
        tree.read_docs(functions).map(|()| tree)
    }

    fn read_docs(&mut self, functions: Place) -> Checked {
        let groups = self.reachable(self.item("Params"));
        let groups: Vec<_> = groups.iter().map(|group| group.name.clone()).collect();
        let has_globals = self.has_globals();
        let mut comments = Comments::new(&self.text, &self.tokens);
        self.doc = comments.of_world()?;
        for item in &mut self.items {
            let place = item.function().map_or(Place::Other, |_| functions);
            item.doc = comments.of_item(&item.whole, place)?;
            let place = match &*item.name {
                "Agent" => Place::Field,
                "Senses" => Place::Sense,
                "Cell" => Place::Stock,
                "Globals" if has_globals => Place::Global,
                "Link" if self.doc.has("links") => Place::Link,
                _ if groups.contains(&item.name) => Place::Parameter,
                _ => Place::Layer,
            };
            for member in &mut item.members {
                member.doc = comments.of_member(&member.whole, place)?;
            }
        }
        comments.check_the_rest()
    }

    /// Of several with one name, the last.
    pub fn item(&self, name: &str) -> Option<&Item> {
        self.by_name.get(name).map(|index| &self.items[*index])
    }

    pub fn function(&self, name: &str) -> Option<&Item> {
        self.item(name).filter(|item| item.function().is_some())
    }

    pub fn members_of(&self, name: &str) -> &[Member] {
        self.item(name).map_or(&[], |item| &item.members)
    }

    pub fn code(&self, span: &Span) -> &str {
        self.tokens.code.get(span.clone()).unwrap_or_default()
    }

    /// The name of a type, and then that which each alias stands for.
    pub fn meanings(&self, name: &str) -> impl Iterator<Item = String> {
        let meaning = |name: &String| match &self.item(name)?.declaration {
            GlobalDeclaration::TypeAlias(alias) => Some(alias.ty.ident.to_string()),
            _ => None,
        };
        std::iter::successors(Some(name.to_owned()), meaning).take(MAX_CALL_DEPTH)
    }

    /// The last of those.
    pub fn resolved(&self, ty: &TypeExpression) -> String {
        self.meanings(&ty.ident.name()).last().unwrap_or_default()
    }

    /// The other items that `item` names, once for each time.
    pub fn uses(&self, item: &Item) -> impl Iterator<Item = &Item> {
        let named = |mention: &Mention| self.item(&mention.name).filter(|it| it.answers(mention));
        item.mentions.iter().filter_map(named)
    }

    /// The `roots` and all that they need, in the order of the text.
    pub fn reachable<'a>(&'a self, roots: impl IntoIterator<Item = &'a Item>) -> Vec<&'a Item> {
        let (mut found, mut waiting) = (BTreeMap::new(), Vec::from_iter(roots));
        while let Some(item) = waiting.pop() {
            if found.insert(item.whole.start, item).is_none() {
                waiting.extend(self.uses(item));
            }
        }
        found.into_values().collect()
    }

    /// Drivers inline every call, so a short file can grow without end.
    pub fn check_inlined_sizes(&self) -> Checked {
        let mut known = HashMap::new();
        self.items.iter().try_for_each(|item| self.inlined(item, &mut known, 0).map(drop))
    }

    /// The tokens of `item` with all that it names written out, and the depth of that.
    fn inlined<'a>(
        &'a self,
        item: &'a Item,
        known: &mut HashMap<&'a str, (usize, usize)>,
        callers: usize,
    ) -> Checked<(usize, usize)> {
        if let Some(size) = known.get(&*item.name) {
            return Ok(*size);
        }
        let too_deep = |depth| check_limit(depth, MAX_CALL_DEPTH, &item.span, "nested calls");
        too_deep(callers)?;
        // A circle is left for naga to explain.
        known.insert(&item.name, (0, 0));
        let (mut size, mut depth) = (self.tokens.count_in(&item.whole), 0);
        for used in self.uses(item) {
            let (tokens, levels) = self.inlined(used, known, callers + 1)?;
            // Naming a struct in a function does not copy its declaration.
            let is_copied = used.members.is_empty() || !item.members.is_empty();
            (size, depth) = (size + if is_copied { tokens } else { 0 }, depth.max(levels + 1));
        }
        too_deep(depth)?;
        let what = "words and signs, with every call written out";
        check_limit(size, MAX_INLINED_TOKENS, &item.span, what)?;
        known.insert(&item.name, (size, depth));
        Ok((size, depth))
    }
}
