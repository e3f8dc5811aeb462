//! naga's complaints, at the user's line and in the user's words.

use naga::common::wgsl::TypeContext;
use naga::front::wgsl::ParseError;
use naga::keywords::wgsl::{BUILTIN_IDENTIFIERS, RESERVED};
use naga::proc::TypeResolution;
use naga::valid::{CallError, ComposeError, ExpressionError, FunctionError, ValidationError};
use naga::{Handle, Module, Type, WithSpan};

use super::helpers::Helpers;
use super::node::Node;
use super::tokens::{blanked, is_word};
use super::tree::{Item, Member, SyntaxTree};
use super::wording::{in_plain_words, plain, short};
use crate::worlds::file::problem::{Problem, Span};

const CONVERT: &str = "WGSL converts nothing by itself: write f32(n) for a whole number, or u32(x)";

pub enum Failure {
    Unreadable(ParseError),
    Invalid(Box<WithSpan<ValidationError>>, Box<Module>),
}

impl Failure {
    /// naga's words for it, if users can follow them.
    fn message(&self) -> String {
        let message = match self {
            Self::Unreadable(error) => error.message().to_owned(),
            Self::Invalid(error, _) => {
                let first = Some(&**error as &dyn std::error::Error);
                let causes = std::iter::successors(first, |cause| cause.source());
                causes.last().map(ToString::to_string).unwrap_or_default()
            }
        };
        in_plain_words(&message)
    }

    fn span_within(&self, length: usize) -> Option<Span> {
        let in_file = |span: naga::Span| span.to_range().filter(|span| span.end <= length);
        match self {
            Self::Unreadable(error) => error.labels().find_map(|(span, _)| in_file(span)),
            Self::Invalid(error, _) => error.spans().filter_map(|(span, _)| in_file(*span)).last(),
        }
    }

    fn function(&self) -> Option<&str> {
        match self {
            Self::Invalid(error, _) => match error.as_inner() {
                ValidationError::Function { name, .. } => Some(name),
                _ => None,
            },
            Self::Unreadable(_) => None,
        }
    }
}

/// `retry` checks other code in place of the file's.
pub fn explained(
    failure: &Failure,
    file: &SyntaxTree,
    helpers: &Helpers,
    retry: impl Fn(&str) -> Option<Failure>,
) -> Problem {
    let function = failure.function().and_then(|name| file.function(name));
    let is_whole_function =
        |span: &Span| function.is_some_and(|function| span.start <= function.span.start);
    let recurs = |code: &str| retry(code).is_some_and(|again| again.message() == failure.message());
    let span = (failure.span_within(file.text.len()).filter(|span| !is_whole_function(span)))
        .or_else(|| culprit(file, function, recurs))
        .or(function.map(|function| function.span.clone()));
    match (failure, span) {
        (_, None) => Problem::general(failure.message()),
        (Failure::Unreadable(error), Some(span)) => {
            let notes = error.notes().filter(|note| note.len() < 200).filter_map(plain);
            let advice = error.message().contains("convert").then_some(CONVERT);
            let problem = Problem::at(&span, failure.message()).hints(notes.take(3)).hints(advice);
            with_advice(problem, &span, file, helpers)
        }
        (Failure::Invalid(error, module), Some(span)) => {
            invalid(error, module, &span, failure.message())
        }
    }
}

/// The first statement, of the `function` or else of any, with which the error still `recurs` when
/// those after it are left out. naga gives some errors no place.
fn culprit(
    file: &SyntaxTree,
    function: Option<&Item>,
    recurs: impl Fn(&str) -> bool,
) -> Option<Span> {
    let suspects = file.items.iter().filter(|item| function.is_none_or(|it| it.span == item.span));
    let span = |node| match node {
        Node::Statement(statement) => Some(statement.span().range()),
        _ => None,
    };
    let statements: Vec<_> = suspects.flat_map(Item::nodes).filter_map(span).collect();
    let recurs_with = |count: &usize| {
        let mut code = file.tokens.code.clone();
        for later in &statements[*count..] {
            code.replace_range(later.clone(), &blanked(&code[later.clone()]));
        }
        recurs(&code)
    };
    let counts: Vec<_> = (0..statements.len()).collect();
    let needed = counts.partition_point(|count| !recurs_with(count));
    statements.get(needed.checked_sub(1)?).cloned()
}

/// What to do about a name that naga cannot place.
fn with_advice(problem: Problem, span: &Span, file: &SyntaxTree, helpers: &Helpers) -> Problem {
    let (tokens, token) = (&file.tokens, file.tokens.index_at(span.start));
    let word = tokens.get(token);
    if !is_word(word) || tokens.spans[token] != *span {
        return problem;
    }
    if RESERVED.contains(&word) && !["true", "false"].contains(&word) {
        return problem.hint("rename it, since WGSL keeps this word for itself");
    }
    let members = file.items.iter().chain(&helpers.0.items).flat_map(|item| &item.members);
    let members = members.map(|member| member.name.as_str());
    if tokens.before(token) == "." {
        let (owner, counts) = (tokens.before(token - 1), file.cell_counts());
        return match members.clone().any(|member| member == word) {
            true => problem.hint(format!("another struct has `{word}`, but not that of `{owner}`")),
            false => problem.suggesting(word, members.chain(counts.iter().map(|it| &*it.name))),
        };
    }
    let is_declared = |index: &usize| {
        ["let", "var", "const", "fn", "struct", "alias"].contains(&tokens.before(*index))
            || tokens.get(index + 1) == ":"
    };
    let own = (0..tokens.spans.len()).filter(is_declared).map(|index| tokens.get(index));
    let known = helpers.names().chain(own).chain(BUILTIN_IDENTIFIERS.iter().copied());
    let has = |item: &str| file.members_of(item).iter().any(|member| member.name == word);
    let changes_other_type = |(verb, stock): (&str, &str)| {
        let is_it = |it: &Member| it.name == stock && file.resolved(&it.ty) != "f32";
        ["deposit", "take"].contains(&verb) && file.members_of("Cell").iter().any(is_it)
    };
    match word {
        "params" if file.item("Params").is_none() => {
            problem.hint("`params` needs a `struct Params`")
        }
        "globals" if !file.has_globals() => problem.hint(
            "`globals` needs a `struct Globals`, and for teem alone to call: \
             fn update_globals(globals: ptr<function, Globals>, all: Measures)",
        ),
        "sample" | "neighbour" if file.item("Cell").is_none() => {
            problem.hint(format!("`{word}` needs a `struct Cell`"))
        }
        _ if word.split_once('_').is_some_and(changes_other_type) => {
            problem.hint("agents can add to and take from only a lattice of f32")
        }
        _ if has("Params") => problem.hint(format!("the parameter is `params.{word}`")),
        _ if has("Cell") && !has("Agent") => {
            problem.hint(format!("a lattice needs its cell, as in `cell.{word}`"))
        }
        _ if has("Globals") && file.has_globals() => {
            problem.hint(format!("the world's state is `globals.{word}`"))
        }
        _ if has("Agent") => problem.hint(format!("a field needs its agent, as in `me.{word}`")),
        _ if known.clone().any(|known| known == word) => problem,
        _ => problem.suggesting(word, known),
    }
}

/// naga's own words name expressions by number, so the usual mistakes get ours.
fn invalid(
    error: &WithSpan<ValidationError>,
    module: &Module,
    span: &Span,
    innermost: String,
) -> Problem {
    let at = |message: String| Problem::at(span, message);
    let named = |ty: Handle<Type>| short(&module.to_ctx().type_to_string(ty));
    let inner = |ty: &naga::TypeInner| match ty {
        naga::TypeInner::Struct { .. } => "a struct".to_owned(),
        _ => short(&module.to_ctx().type_resolution_to_string(&TypeResolution::Value(ty.clone()))),
    };
    let ValidationError::Function { source, name, .. } = error.as_inner() else {
        return at(innermost);
    };
    match source {
        FunctionError::Expression {
            source: ExpressionError::InvalidBinaryOperandTypes { lhs_type, rhs_type, .. },
            ..
        } => at(format!("this operator cannot join {} and {}", inner(lhs_type), inner(rhs_type)))
            .hint(CONVERT),
        FunctionError::Expression { source: ExpressionError::Compose(error), .. } => {
            let problem = at(match error {
                ComposeError::ComponentType { index } => {
                    format!("value {} of these has the wrong type", index + 1)
                }
                ComposeError::ComponentCount { given, expected } => {
                    format!("this takes {expected} values, not {given}")
                }
                _ => innermost,
            });
            problem
                .hint("a struct takes a value for each member, in the order that it declares them")
        }
        FunctionError::InvalidStoreTypes { .. } => {
            at("the two sides of this assignment have different types".to_owned()).hint(CONVERT)
        }
        FunctionError::InvalidStorePointer(_) => at("this cannot be assigned to".to_owned()),
        FunctionError::InvalidIfType(_) => {
            at("a condition must be a bool, such as `n > 0`".to_owned())
        }
        FunctionError::InvalidReturnType { expected_ty, .. } => {
            let wanted = expected_ty
                .map_or("nothing".to_owned(), |ty| format!("{} on every path", named(ty)));
            at(format!("`{name}` must return {wanted}"))
        }
        FunctionError::InvalidCall { function, error } => {
            let callee = &module.functions[*function];
            let described = |argument: &naga::FunctionArgument| {
                format!("{}: {}", argument.name.as_deref().unwrap_or("_"), named(argument.ty))
            };
            let arguments: Vec<_> = callee.arguments.iter().map(described).collect();
            let name = callee.name.as_deref().unwrap_or_default();
            let message = match error {
                CallError::ArgumentType { index, .. } => {
                    format!("argument {} of `{name}` has the wrong type", index + 1)
                }
                CallError::ArgumentCount { required, seen } => {
                    format!("`{name}` takes {required} arguments, not {seen}")
                }
                _ => innermost,
            };
            at(message).hint(format!("it is {name}({})", arguments.join(", ")))
        }
        _ => at(innermost),
    }
}
