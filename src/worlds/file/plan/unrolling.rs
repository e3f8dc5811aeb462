//! The loops of a cell's rule that are written out round by round.
//!
//! Where each offset to a neighbour is a constant, a driver reduces `neighbour` to a shift or one
//! load. Whether a driver unrolls a loop by itself depends on its size before that has happened.

use std::collections::{HashMap, HashSet};

use wgsl_parse::syntax::{Expression, ExpressionNode, ForStatement, Statement, UnaryOperator};

use crate::worlds::file::problem::Span;
use crate::worlds::file::read::{Item, Node, SyntaxTree};

/// The statements and expressions of the whole rule once it is written out. A driver's compiler
/// takes about a second over so many.
const MAX_NODES: usize = 6000;

/// By the byte at which a loop starts, its rounds.
pub type Unrolled = HashMap<usize, usize>;

/// The condition, if it is `if condition { continue; }`.
pub fn skipping_condition(statement: &Statement) -> Option<&ExpressionNode> {
    let Statement::If(it) = statement else { return None };
    let [only] = &it.if_clause.body.statements[..] else { return None };
    let is_plain = it.else_if_clauses.is_empty() && it.else_clause.is_none();
    (is_plain && matches!(only.node(), Statement::Continue(_))).then_some(&it.if_clause.expression)
}

fn span_of(node: Node<'_>) -> Option<Span> {
    match node {
        Node::Statement(it) => Some(it.span().range()),
        Node::Expression(it) => Some(it.span().range()),
        Node::Type(_) => None,
    }
}

fn as_for(node: Node<'_>) -> Option<(&ForStatement, Span)> {
    let Node::Statement(statement) = node else { return None };
    let Statement::For(it) = statement.node() else { return None };
    Some((it, statement.span().range()))
}

fn is_named(expression: &ExpressionNode, name: &str) -> bool {
    match expression.node() {
        Expression::Parenthesized(it) => is_named(&it.expression, name),
        Expression::TypeOrIdentifier(it) => *it.ident.name() == name,
        _ => false,
    }
}

/// The counter and the rounds of a loop such as `for (var i = -1; i <= 1; i++)`.
fn counted(tree: &SyntaxTree, it: &ForStatement, span: &Span) -> Option<(String, usize)> {
    let Statement::Declaration(counter) = it.initializer.as_ref()?.node() else { return None };
    let head: String = tree.code(span).split('{').next()?.split_whitespace().collect();
    let [start, test, update] = head.split(';').collect::<Vec<_>>()[..] else { return None };
    let name = counter.ident.to_string();
    let number = |text: &str| text.trim_end_matches(['u', 'i']).parse::<i16>().ok().map(i32::from);
    let (first, limit) = (number(start.split_once('=')?.1)?, test.strip_prefix(&name)?);
    let end = match limit.strip_prefix("<=") {
        Some(last) => number(last)? + 1,
        None => number(limit.strip_prefix('<')?)?,
    };
    let goes_by_one = ["++)", "+=1)", "+=1u)"].contains(&update.strip_prefix(&name)?);
    goes_by_one.then_some((name, usize::try_from(end - first).ok()?))
}

/// Those loops of `item` whose rounds are known, and none of which ends early but by a plain skip.
fn candidates(tree: &SyntaxTree, item: &Item) -> Vec<(Span, usize)> {
    let nodes = item.nodes();
    let loops = || nodes.iter().filter_map(|node| as_for(*node));
    let skips = loops().flat_map(|(it, _)| &it.body.statements);
    let skips: HashSet<_> = (skips.filter(|it| skipping_condition(it).is_some()))
        .filter_map(|it| match it.node() {
            Statement::If(it) => Some(it.if_clause.body.statements.first()?.span().start),
            _ => None,
        })
        .collect();
    let disturbs = |node: Node<'_>, counter: &str| match node {
        Node::Statement(it)
            if matches!(it.node(), Statement::Break(_) | Statement::Continue(_)) =>
        {
            !skips.contains(&it.span().start)
        }
        Node::Expression(it) => matches!(it.node(), Expression::Unary(it)
            if it.operator == UnaryOperator::AddressOf && is_named(&it.operand, counter)),
        _ => node.assignment().is_some_and(|(target, ..)| is_named(target, counter)),
    };
    let candidate = |(it, span): (&ForStatement, Span)| {
        let (counter, rounds) = counted(tree, it, &span)?;
        let body = span.start + tree.code(&span).find('{')?..span.end;
        let is_inside =
            |node: &&Node<'_>| span_of(**node).is_some_and(|at| body.contains(&at.start));
        let is_disturbed = nodes.iter().filter(is_inside).any(|node| disturbs(*node, &counter));
        (!is_disturbed).then_some((span, rounds))
    };
    loops().filter_map(candidate).collect()
}

/// The nodes of `item` with its calls and loops written out.
fn written_out(
    tree: &SyntaxTree,
    item: &Item,
    unrolled: &mut Unrolled,
    known: &mut HashMap<String, usize>,
) -> usize {
    if let Some(size) = known.get(&item.name) {
        return *size;
    }
    let (loops, mut size) = (candidates(tree, item), 0usize);
    for (node, at) in item.nodes().into_iter().filter_map(|node| Some((node, span_of(node)?))) {
        let called = node.call().and_then(|(call, _)| tree.function(&call.ty.ident.name()));
        let own = called.map_or(0, |callee| written_out(tree, callee, unrolled, known));
        let around = loops.iter().filter(|(span, _)| span.contains(&at.start));
        let all = around.fold(own.max(1), |all, (_, rounds)| all.saturating_mul(*rounds.max(&1)));
        size = size.saturating_add(all);
    }
    unrolled.extend(loops.into_iter().map(|(span, rounds)| (span.start, rounds)));
    known.insert(item.name.clone(), size);
    size
}

/// For the function `root` and those that it calls. None, if that would be too long.
pub fn find(tree: &SyntaxTree, root: &Item) -> Unrolled {
    let mut unrolled = Unrolled::new();
    let size = written_out(tree, root, &mut unrolled, &mut HashMap::new());
    if size <= MAX_NODES { unrolled } else { Unrolled::new() }
}

pub fn rounds_of(unrolled: &Unrolled, node: Node<'_>) -> Option<usize> {
    unrolled.get(&as_for(node)?.1.start).copied()
}
