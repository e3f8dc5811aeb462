//! The first pass: from text to a syntax tree with docs and types.
//!
//! The file is checked by itself, against stubs of the helpers, so that every error is about the
//! user's own text.

mod annotations;
mod cell_counts;
mod comments;
mod diagnosis;
mod globals;
mod helpers;
mod node;
mod operators;
mod print;
mod relations;
mod shape;
mod tokens;
mod tree;
mod types;
mod wording;

pub use annotations::{Annotation, Argument, Doc};
pub use helpers::{HELPER, Helpers, USER};
pub use node::{Node, member_span};
pub use print::{Print, Renamed, listed};
pub use shape::{Leaf, NAME, Number, Shape, Wide};
pub use tokens::{Tokens, is_number, is_word};
pub use tree::{Item, Member, SyntaxTree};
pub use types::Types;
pub use wording::in_plain_words;

use super::language::{ABOUT_AGENTS, HOOKS, Place};
use super::limits::{MAX_DEATHS, check_limit};
use super::problem::{Checked, Problem, Span};

#[derive(Debug)]
pub struct Parsed {
    pub tree: SyntaxTree,
    pub helpers: Helpers,
    pub types: Types,
    pub dimensions: usize,
    /// Otherwise the world is its cells alone.
    pub has_agents: bool,
    /// Whether agents reach each other at a distance, and so each value of `Agent` knows who it is.
    pub has_names: bool,
    /// The causes of death.
    pub deaths: Vec<String>,
}

impl Parsed {
    pub fn read(text: &str) -> Checked<Self> {
        let tree = SyntaxTree::parse(text, Place::Function)?;
        tree.check_inlined_sizes()?;
        let has_agents = has_agents(&tree);
        let (dimensions, deaths) = (dimensions(&tree.doc, has_agents)?, deaths(&tree.doc)?);
        // Said first, as naga would stumble over what follows from these.
        if has_agents && tree.members_of("Agent").is_empty() {
            let hint = format!("add: struct Agent {{ position: vec{dimensions}f }}");
            return Err(Problem::general("there is no `struct Agent`").hint(hint));
        }
        if let Some(span) = need_of_agents(&tree).filter(|_| !has_agents) {
            return Err(Problem::at(span, "this is for agents, and there is no `struct Agent`")
                .hint(format!("add: struct Agent {{ position: vec{dimensions}f }}"))
                .hint("or remove this, for a world of cells alone"));
        }
        let other_size = format!("vec{}", 5 - dimensions);
        let is_wrong = |member: &&Member| {
            member.name == "position" && tree.resolved(&member.ty).starts_with(&other_size)
        };
        if let Some(member) = tree.members_of("Agent").iter().find(is_wrong) {
            return Err(lacks_position(&member.span, dimensions));
        }
        let helpers = Helpers::for_file(&tree)?;
        let types = Types::of(&tree, &helpers, dimensions)?;
        let has_names = helpers.need_names(&tree)?;
        Ok(Self { tree, helpers, types, dimensions, has_agents, has_names, deaths })
    }

    /// Each member of the file's struct `name`, if it has one.
    pub fn members(&self, name: &str) -> Checked<Vec<(&Member, Shape)>> {
        Shape::members(&self.tree, &self.types, name)
    }

    /// What `Vector` stands for.
    pub fn vector(&self) -> String {
        format!("vec{}f", self.dimensions)
    }
}

pub fn lacks_position(span: &Span, dimensions: usize) -> Problem {
    let message = format!("in a {dimensions}D space, `Agent` needs `position: vec{dimensions}f`");
    Problem::at(span, message)
}

fn has_agents(tree: &SyntaxTree) -> bool {
    tree.item("Agent").is_some() || tree.members_of("Cell").is_empty()
}

/// The first annotation or hook that makes sense only with agents.
fn need_of_agents(tree: &SyntaxTree) -> Option<&Span> {
    let annotations = ABOUT_AGENTS.iter().filter_map(|name| Some(&tree.doc.get(name)?.span));
    let hooks = HOOKS.iter().filter(|hook| hook.signature.contains("Agent"));
    annotations.chain(hooks.filter_map(|hook| Some(&tree.hook(hook.name())?.span))).next()
}

/// Checks that the world's annotations describe one space.
fn dimensions(world: &Doc, has_agents: bool) -> Checked<usize> {
    let missing = |what: &str, example: &str| {
        Problem::general(format!("the world has no {what}"))
            .hint(format!("add this line, with its `//!`: //! {example}"))
    };
    if !world.has("space") {
        return Err(missing("`@space`", "@space(100, 100)"));
    }
    if world.one_of(&["founders", "density"])?.is_none() && has_agents {
        return Err(missing("`@founders`", "@founders(1000)"));
    }
    world.one_of(&["wrap", "walls", "open", "edges"])?;
    world.one_of(&["capacity", "cull_above"])?;
    world.one_of(&["density", "cull_above"])?;
    Ok(world.arguments("space").len())
}

fn deaths(world: &Doc) -> Checked<Vec<String>> {
    let deaths = world.names("deaths")?;
    for (index, (name, argument)) in deaths.iter().zip(world.arguments("deaths")).enumerate() {
        check_limit(index + 1, MAX_DEATHS, &argument.span, "causes of death")?;
        if ["culled", "erased"].contains(&&**name) {
            return Err(Problem::at(&argument.span, "teem has a cause of this name already"));
        }
    }
    Ok(deaths)
}
