//! Writes the syntax tree as WGSL again.

use wgsl_parse::syntax::{
    CaseSelector, CompoundStatement, Declaration, DeclarationKind, Expression, ExpressionNode,
    Function, FunctionCall, GlobalDeclaration, Statement, StatementNode, TypeExpression,
};

use super::node::Node;
use super::operators;
use super::tree::{Item, Member, SyntaxTree};

pub fn listed(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().collect::<Vec<_>>().join(", ")
}

fn braced(lines: impl IntoIterator<Item = String>) -> String {
    let lines: String = lines.into_iter().map(|line| format!("\n{line}")).collect();
    format!("{{{}\n}}", lines.replace('\n', "\n    "))
}

/// Changes nothing but the names.
pub struct Renamed<'a, F>(pub &'a SyntaxTree, pub F);

impl<F: Fn(&str) -> String> Print for Renamed<'_, F> {
    fn tree(&self) -> &SyntaxTree {
        self.0
    }

    fn name(&self, name: &str) -> String {
        self.1(name)
    }
}

/// The first methods say what changes on the way.
pub trait Print {
    fn tree(&self) -> &SyntaxTree;

    /// Of a declaration or a variable. Members keep theirs.
    fn name(&self, name: &str) -> String;

    fn type_name(&self, name: &str) -> String {
        self.name(name)
    }

    fn member_type(&self, _owner: &Item, member: &Member) -> String {
        self.ty(&member.ty)
    }

    /// One that the struct gets besides its own.
    fn last_member(&self, _owner: &Item) -> Option<String> {
        None
    }

    /// What takes the place of an expression, or of a statement without its semicolon.
    fn instead(&self, _node: Node<'_>) -> Option<String> {
        None
    }

    /// A statement with which every round of a loop begins.
    fn round_start(&self) -> Option<String> {
        None
    }

    fn item(&self, item: &Item) -> String {
        let name = self.name(&item.name);
        match &item.declaration {
            GlobalDeclaration::Declaration(it) => format!("{};\n", self.declaration(it)),
            GlobalDeclaration::TypeAlias(it) => format!("alias {name} = {};\n", self.ty(&it.ty)),
            GlobalDeclaration::Function(it) => {
                format!("{} {}\n", self.signature(it), self.block(&it.body))
            }
            _ => {
                let line = |it: &Member| format!("{}: {},", it.name, self.member_type(item, it));
                let members = item.members.iter().map(line).chain(self.last_member(item));
                format!("struct {name} {}\n", braced(members))
            }
        }
    }

    fn signature(&self, function: &Function) -> String {
        let arguments = (function.parameters.iter())
            .map(|it| format!("{}: {}", self.name(&it.ident.name()), self.ty(&it.ty)));
        let result = function.return_type.as_ref().map(|ty| format!(" -> {}", self.ty(ty)));
        let name = self.name(&function.ident.name());
        format!("fn {name}({}){}", listed(arguments), result.unwrap_or_default())
    }

    /// A function with this signature that does nothing, and gives zero.
    fn stub(&self, function: &Function) -> String {
        let zero = function.return_type.as_ref().map(|ty| format!("return {}();", self.ty(ty)));
        format!("{} {}\n", self.signature(function), braced(zero))
    }

    fn ty(&self, ty: &TypeExpression) -> String {
        let name = self.type_name(&ty.ident.name());
        let Some(arguments) = &ty.template_args else { return name };
        let arguments = arguments.iter().map(|argument| match argument.expression.node() {
            Expression::TypeOrIdentifier(inner) => self.ty(inner),
            _ => self.expression(&argument.expression),
        });
        format!("{name}<{}>", listed(arguments))
    }

    fn arguments(&self, call: &FunctionCall) -> String {
        listed(call.arguments.iter().map(|argument| self.expression(argument)))
    }

    fn expression(&self, node: &ExpressionNode) -> String {
        let print = |inner: &ExpressionNode| self.expression(inner);
        self.instead(Node::Expression(node)).unwrap_or_else(|| match node.node() {
            Expression::Literal(_) => self.tree().code(&node.span().range()).to_owned(),
            Expression::Parenthesized(it) => format!("({})", print(&it.expression)),
            Expression::NamedComponent(it) => format!("{}.{}", print(&it.base), it.component),
            Expression::Indexing(it) => format!("{}[{}]", print(&it.base), print(&it.index)),
            Expression::Unary(it) => {
                let gap = if it.operand.is_unary() { " " } else { "" };
                format!("{}{gap}{}", it.operator, print(&it.operand))
            }
            // The tree has a `*` for every operator, and the text has the real one.
            Expression::Binary(_) => {
                let (mut operands, mut signs, mut first) = (Vec::new(), Vec::new(), node);
                while let Expression::Binary(it) = first.node() {
                    let sign = self.tree().code(&(it.left.span().end..it.right.span().start));
                    signs.push(sign.trim());
                    operands.push(print(&it.right));
                    first = &it.left;
                }
                operators::joined(print(first), signs.into_iter().zip(operands).rev())
            }
            Expression::FunctionCall(it) => format!("{}({})", self.ty(&it.ty), self.arguments(it)),
            Expression::TypeOrIdentifier(it) => self.name(&it.ident.name()),
        })
    }

    fn declaration(&self, declaration: &Declaration) -> String {
        let mut wgsl = match declaration.kind {
            DeclarationKind::Var(_) => "var ",
            DeclarationKind::Let => "let ",
            DeclarationKind::Const | DeclarationKind::Override => "const ",
        }
        .to_owned();
        wgsl += &self.name(&declaration.ident.name());
        wgsl.extend(declaration.ty.iter().map(|ty| format!(": {}", self.ty(ty))));
        wgsl.extend(declaration.initializer.iter().map(|it| format!(" = {}", self.expression(it))));
        wgsl
    }

    fn line(&self, statement: &StatementNode) -> String {
        let wgsl = self.statement(statement);
        if wgsl.ends_with('}') { wgsl } else { wgsl + ";" }
    }

    fn lines(&self, block: &CompoundStatement) -> Vec<String> {
        block.statements.iter().map(|statement| self.line(statement)).collect()
    }

    fn block(&self, block: &CompoundStatement) -> String {
        braced(self.lines(block))
    }

    fn round(&self, body: &CompoundStatement, continuing: Option<String>) -> String {
        braced(self.round_start().into_iter().chain(self.lines(body)).chain(continuing))
    }

    /// Without its semicolon.
    fn statement(&self, node: &StatementNode) -> String {
        let value = |inner: &ExpressionNode| self.expression(inner);
        self.instead(Node::Statement(node)).unwrap_or_else(|| match node.node() {
            Statement::Void | Statement::ConstAssert(_) => String::new(),
            Statement::Break(_) => "break".to_owned(),
            Statement::Continue(_) => "continue".to_owned(),
            Statement::Discard(_) => "discard".to_owned(),
            Statement::Compound(block) => self.block(block),
            Statement::Declaration(it) => self.declaration(it),
            Statement::Assignment(it) => {
                format!("{} {} {}", value(&it.lhs), it.operator, value(&it.rhs))
            }
            Statement::Increment(it) => format!("{}++", value(&it.expression)),
            Statement::Decrement(it) => format!("{}--", value(&it.expression)),
            Statement::Return(it) => format!("return {}", listed(it.expression.iter().map(value))),
            Statement::FunctionCall(it) => {
                format!("{}({})", self.ty(&it.call.ty), self.arguments(&it.call))
            }
            Statement::If(it) => {
                let first = [(&it.if_clause.expression, &it.if_clause.body)].into_iter();
                let tested = (first
                    .chain(it.else_if_clauses.iter().map(|c| (&c.expression, &c.body))))
                .map(|(test, body)| format!("if {} {}", value(test), self.block(body)));
                let last = it.else_clause.iter().map(|clause| self.block(&clause.body));
                tested.chain(last).collect::<Vec<_>>().join(" else ")
            }
            Statement::Switch(it) => {
                let clauses = it.clauses.iter().map(|clause| {
                    let cases = clause.case_selectors.iter().map(|case| match case {
                        CaseSelector::Expression(case) => value(case),
                        CaseSelector::Default => "default".to_owned(),
                    });
                    format!("case {} {}", listed(cases), self.block(&clause.body))
                });
                format!("switch {} {}", value(&it.expression), braced(clauses))
            }
            Statement::While(it) => {
                format!("while {} {}", value(&it.condition), self.round(&it.body, None))
            }
            // Spelt out, since what takes the place of a statement may not fit the head of a `for`.
            Statement::For(it) => {
                let test = it
                    .condition
                    .iter()
                    .map(|it| format!("if {} {{}} else {{ break; }}", value(it)));
                let update =
                    format!("continuing {}", braced(it.update.iter().map(|it| self.line(it))));
                let round = test.chain(self.round_start()).chain([self.block(&it.body), update]);
                let start = it.initializer.iter().map(|it| self.line(it));
                braced(start.chain([format!("loop {}", braced(round))]))
            }
            Statement::Loop(it) => {
                let continuing = it.continuing.as_ref().map(|part| {
                    let end = part.break_if.iter();
                    let end = end.map(|end| format!("break if {};", value(&end.expression)));
                    format!("continuing {}", braced(self.lines(&part.body).into_iter().chain(end)))
                });
                format!("loop {}", self.round(&it.body, continuing))
            }
        })
    }
}
