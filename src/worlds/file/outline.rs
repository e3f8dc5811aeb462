//! The declarations of a WGSL text, found from its tokens alone.
//!
//! This comes before naga, because the helpers that a file may call depend on what it declares.
//! What is not valid WGSL is passed over, and naga then explains it.

use std::collections::HashMap;
use std::ops::Range;

use super::annotations::{Doc, Place};
use super::problem::{Checked, Problem, Span};
use super::tokens::{Tokens, is_word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Struct,
    Function,
    /// A constant or an alias.
    Other,
}

#[derive(Debug)]
pub struct Item {
    pub kind: Kind,
    pub name: String,
    /// Of the name.
    pub span: Span,
    pub tokens: Range<usize>,
    pub members: Vec<Member>,
    comments: Vec<Span>,
}

#[derive(Debug)]
pub struct Member {
    pub name: String,
    pub span: Span,
    /// The name, the colon and the type.
    pub tokens: Range<usize>,
    comments: Vec<Span>,
}

#[derive(Debug)]
pub struct Outline {
    pub text: String,
    pub tokens: Tokens,
    pub items: Vec<Item>,
    by_name: HashMap<String, usize>,
}

impl Outline {
    pub fn of(text: &str) -> Checked<Self> {
        let tokens = Tokens::of(text)?;
        let partners = tokens.partners()?;
        let (items, by_name) = Default::default();
        let mut outline = Self { text: text.to_owned(), tokens, items, by_name };
        let mut first = 0;
        while first < partners.len() {
            let tokens = &outline.tokens;
            let end = (first..partners.len()).find(|index| matches!(tokens.get(*index), "{" | ";"));
            let end = end.unwrap_or(partners.len() - 1);
            let last = end.max(partners[end]);
            let kind = match tokens.get(first) {
                "struct" => Some(Kind::Struct),
                "fn" => Some(Kind::Function),
                "const" | "alias" => Some(Kind::Other),
                "var" | "let" | "override" | "enable" | "requires" | "diagnostic" => {
                    let message =
                        format!("a world file has no `{}` outside a function", tokens.get(first));
                    let hint =
                        "write `const` for a fixed value, or add a member to `Params` or `Agent`";
                    return Err(Problem::at(&tokens.spans[first], message).hint(hint));
                }
                _ => None,
            };
            if let Some(kind) = kind.filter(|_| is_word(tokens.get(first + 1))) {
                let (name, span) =
                    (tokens.get(first + 1).to_owned(), tokens.spans[first + 1].clone());
                let members =
                    if kind == Kind::Struct { outline.members(end + 1..last) } else { Vec::new() };
                let comments = outline.comments_above(first);
                outline.by_name.insert(name.clone(), outline.items.len());
                outline.items.push(Item {
                    kind,
                    name,
                    span,
                    tokens: first..last + 1,
                    members,
                    comments,
                });
            }
            first = last + 1;
        }
        Ok(outline)
    }

    fn members(&self, body: Range<usize>) -> Vec<Member> {
        let tokens = &self.tokens;
        let is_name = |index: &usize| is_word(tokens.get(*index)) && tokens.get(index + 1) == ":";
        let starts: Vec<_> = body.clone().filter(is_name).chain([body.end]).collect();
        let member = |pair: &[usize]| {
            let (first, next) = (pair[0], pair[1]);
            let end = next - usize::from(tokens.before(next) == ",");
            // A comment at the end of a line is about the last member on it.
            let after =
                self.comments_between(next - 1 + usize::from(self.closes_on_its_line(next)));
            let trailing = after.filter(|comment| !self.stands_alone(comment));
            let comments = self.comments_above(first).into_iter().chain(trailing).collect();
            let (name, span) = (tokens.get(first).to_owned(), tokens.spans[first].clone());
            Member { name, span, tokens: first..end, comments }
        };
        starts.windows(2).map(member).collect()
    }

    fn closes_on_its_line(&self, token: usize) -> bool {
        let gap = self.tokens.spans[token - 1].end..self.tokens.spans[token].start;
        self.tokens.get(token) == "}" && !self.text[gap].contains('\n')
    }

    /// The doc comments between this token and the next.
    fn comments_between(&self, token: usize) -> impl Iterator<Item = Span> {
        let spans = &self.tokens.spans;
        let from = spans.get(token).map_or(0, |span| span.end);
        let to = spans.get(token.wrapping_add(1)).map_or(usize::MAX, |span| span.start);
        let docs = &self.tokens.item_docs;
        let later = &docs[docs.partition_point(|comment| comment.start < from)..];
        later.iter().take_while(move |comment| comment.start < to).cloned()
    }

    fn stands_alone(&self, comment: &Span) -> bool {
        self.tokens.code[..comment.start]
            .rsplit('\n')
            .next()
            .is_none_or(|line| line.trim().is_empty())
    }

    fn comments_above(&self, token: usize) -> Vec<Span> {
        let is_first = self.tokens.before(token) == "{";
        let above = self.comments_between(token.wrapping_sub(1));
        above.filter(|comment| is_first || self.stands_alone(comment)).collect()
    }

    pub fn item(&self, name: &str) -> Option<&Item> {
        self.by_name.get(name).map(|index| &self.items[*index])
    }

    pub fn function(&self, name: &str) -> Option<&Item> {
        self.item(name).filter(|item| item.kind == Kind::Function)
    }

    pub fn members_of(&self, name: &str) -> &[Member] {
        self.item(name).map_or(&[], |item| &item.members)
    }

    pub fn world_doc(&self) -> Checked<Doc> {
        Doc::read(&self.text, &self.tokens.world_docs, Place::World)
    }

    pub fn doc(&self, item: &Item) -> Checked<Doc> {
        let place = if item.kind == Kind::Function { Place::Function } else { Place::Other };
        Doc::read(&self.text, &item.comments, place)
    }

    pub fn member_doc(&self, member: &Member, place: Place) -> Checked<Doc> {
        Doc::read(&self.text, &member.comments, place)
    }

    pub fn code(&self, tokens: Range<usize>) -> &str {
        let spans = &self.tokens.spans;
        let ends = spans.get(tokens.start).zip(spans.get(tokens.end.wrapping_sub(1)));
        ends.and_then(|(first, last)| self.tokens.code.get(first.start..last.end))
            .unwrap_or_default()
    }

    /// Whether a token is a word that stands for a declaration or a variable, and not for a member.
    pub fn is_name(&self, item: &Item, token: usize) -> bool {
        let declares_member = item.kind == Kind::Struct && self.tokens.get(token + 1) == ":";
        is_word(self.tokens.get(token)) && self.tokens.before(token) != "." && !declares_member
    }

    /// The item that a token names. A variable may have the name of a function, but is not called.
    pub fn named_by(&self, tokens: &Tokens, token: usize) -> Option<&Item> {
        let is_called = tokens.get(token + 1) == "(";
        let named = self.item(tokens.get(token)).filter(|_| tokens.before(token) != ".");
        named.filter(|item| item.kind != Kind::Function || is_called)
    }

    /// The other items that `item` names, once for each time.
    pub fn uses(&self, item: &Item) -> impl Iterator<Item = &Item> {
        let names = item.tokens.clone().skip(2).filter(|token| self.is_name(item, *token));
        names.filter_map(|token| self.named_by(&self.tokens, token))
    }

    /// The `roots` and all that they need, in the order of the text.
    pub fn reachable<'a>(&'a self, roots: impl IntoIterator<Item = &'a Item>) -> Vec<&'a Item> {
        let (mut found, mut waiting) = (HashMap::new(), Vec::from_iter(roots));
        while let Some(item) = waiting.pop() {
            if found.insert(item.tokens.start, item).is_none() {
                waiting.extend(self.uses(item));
            }
        }
        let mut found: Vec<_> = found.into_values().collect();
        found.sort_by_key(|item| item.tokens.start);
        found
    }

    /// The tokens of `items` that call a function which the text does not declare.
    pub fn outside_calls(&self, items: &[&Item]) -> Vec<usize> {
        let names =
            items.iter().flat_map(|item| item.tokens.clone().filter(|t| self.is_name(item, *t)));
        let is_call = |token: &usize| self.tokens.get(token + 1) == "(";
        names.filter(is_call).filter(|token| self.item(self.tokens.get(*token)).is_none()).collect()
    }
}
