//! The user's declarations as a shader gets them.
//!
//! Names get their prefixes, each loop gets a test of the budget of rounds, an array that stays in its
//! buffer is reached there, and the plan's workarounds are applied.

use wgsl_parse::syntax::{ExpressionNode, FunctionCall, Statement, StatementNode};

use super::listed;
use super::shader::Writer;
use super::wide::{operand_type, verb_for};
use crate::worlds::file::plan::unrolling::{rounds_of, skipping_condition};
use crate::worlds::file::plan::{ItemUse, LinkedArray, Workarounds};
use crate::worlds::file::read::{HELPER, Item, Member, NAME, Node, Print, SyntaxTree, USER};

impl Writer<'_> {
    fn indices(&self, item: &ItemUse<'_>) -> String {
        listed(item.indices.iter().map(|index| format!("u32({})", self.expression(index))))
    }

    fn read_item(&self, expression: &ExpressionNode) -> Option<String> {
        let item = self.plan.arrays.item(expression)?;
        let link = self.expression(item.member);
        match item.array {
            LinkedArray::Table(array) => {
                Some(format!("teem_tables.a{array}[{link}][{}]", self.expression(item.indices[0])))
            }
            LinkedArray::Wide(_) if self.shader.arrays.is_by_value => None,
            LinkedArray::Wide(array) => {
                Some(format!("teem_get_{array}({link}, {})", self.indices(&item)))
            }
        }
    }

    fn assign_item(&self, node: Node<'_>) -> Option<String> {
        let (target, sign, value) = node.assignment()?;
        let item = self.plan.arrays.item(target)?;
        let LinkedArray::Wide(array) = item.array else { return None };
        let mut value = value.map_or("1".to_owned(), |value| self.expression(value));
        let (_, shape) = self.plan.state.wide().nth(array)?;
        if shape.is_of_vectors {
            value = format!("vec4f({value})");
        }
        let member = self.expression(item.member);
        if !self.shader.arrays.is_by_value {
            return Some(format!(
                "teem_{}_{array}({member}, {}, {value})",
                verb_for(&sign),
                self.indices(&item)
            ));
        }
        // Each part is worked out once, as it may draw a random number.
        let (mut wgsl, mut place) =
            (format!("let teem_array = &{member}; "), "(*teem_array)".to_owned());
        for (level, (index, length)) in item.indices.iter().zip(&shape.lengths).enumerate() {
            wgsl += &format!(
                "let teem_{level} = teem_index(u32({}), {length}u); ",
                self.expression(index)
            );
            place += &format!("[teem_{level}]");
        }
        let (operator, ty) = (sign.trim_end_matches('='), operand_type(&sign, &shape));
        let old = if operator.is_empty() { String::new() } else { format!("{place} {operator} ") };
        Some(format!(
            "{{ {wgsl}let teem_value: {ty} = {value}; {place} = teem_assigned_{array}({old}teem_value); }}"
        ))
    }

    /// The rounds of a loop, one after the other.
    fn unroll(&self, node: Node<'_>) -> Option<String> {
        let (rounds, Node::Statement(statement)) = (rounds_of(&self.shader.unrolled, node)?, node)
        else {
            return None;
        };
        let Statement::For(it) = statement.node() else { return None };
        let prepend = |rest: String, statement: &StatementNode| match skipping_condition(statement)
        {
            Some(test) => format!("if {} {{}} else {{\n{rest}}}\n", self.expression(test)),
            None => format!("{}\n{rest}", self.line(statement)),
        };
        let body = it.body.statements.iter().rfold(String::new(), prepend);
        let round = format!("{{\n{body}}}\n{}\n", self.line(it.update.as_ref()?));
        Some(format!("{{\n{}\n{}}}", self.line(it.initializer.as_ref()?), round.repeat(rounds)))
    }

    fn lend_parts(&self, call: &FunctionCall, parts: &[usize]) -> String {
        let (mut before, mut after, mut arguments) = (String::new(), String::new(), Vec::new());
        for (n, argument) in call.arguments.iter().map(|it| self.expression(it)).enumerate() {
            if parts.contains(&n) {
                before += &format!(
                    "let teem_part_{n} = {argument}; var teem_lent_{n} = *teem_part_{n}; "
                );
                after += &format!("*teem_part_{n} = teem_lent_{n}; ");
            }
            arguments.push(if parts.contains(&n) { format!("&teem_lent_{n}") } else { argument });
        }
        format!("{{ {before}{}({}); {after}}}", self.ty(&call.ty), listed(arguments))
    }
}

impl Print for Writer<'_> {
    fn tree(&self) -> &SyntaxTree {
        &self.plan.parsed.tree
    }

    fn name(&self, name: &str) -> String {
        // No variable of the user's can then hide a name that is put in here.
        let is_like_ours = [USER, HELPER, "teem_"].iter().any(|prefix| name.starts_with(prefix));
        if self.tree().item(name).is_some() || is_like_ours {
            format!("{USER}{name}")
        } else if self.plan.parsed.helpers.item(name).is_some()
            || ["params", "globals"].contains(&name)
        {
            format!("{HELPER}{name}")
        } else {
            name.to_owned()
        }
    }

    fn type_name(&self, name: &str) -> String {
        let aliases = &self.plan.workarounds.aliases;
        let Some((item, lengths)) = self.tree().meanings(name).find_map(|it| aliases.get(&it))
        else {
            return self.name(name);
        };
        lengths.iter().fold(self.name(item), |item, length| format!("array<{item}, {length}>"))
    }

    fn member_type(&self, owner: &Item, member: &Member) -> String {
        match self.plan.arrays.named(&owner.name, &member.name) {
            Some(LinkedArray::Wide(_)) if self.shader.arrays.is_by_value => self.ty(&member.ty),
            Some(_) => "u32".to_owned(),
            None => self.ty(&member.ty),
        }
    }

    fn last_member(&self, owner: &Item) -> Option<String> {
        (self.plan.parsed.has_names && owner.name == "Agent").then(|| format!("{NAME}: u32,"))
    }

    fn instead(&self, node: Node<'_>) -> Option<String> {
        if let Some((call, name)) = node.call() {
            let builds_agent =
                !call.arguments.is_empty() && self.tree().resolved(&call.ty) == "Agent";
            if builds_agent && self.plan.parsed.has_names {
                return Some(format!("{}({}, 0u)", self.ty(&call.ty), self.arguments(call)));
            }
            let Workarounds { stand_ins, lent_parts, .. } = &self.plan.workarounds;
            let ours =
                stand_ins.get(&name.start).map(|it| format!("{it}({})", self.arguments(call)));
            return ours.or_else(|| Some(self.lend_parts(call, lent_parts.get(&name.start)?)));
        }
        match node {
            Node::Expression(expression) => self.read_item(expression),
            _ => self.unroll(node).or_else(|| self.assign_item(node)),
        }
    }

    fn round_start(&self) -> Option<String> {
        Some("if teem_out_of_rounds() { break; }".to_owned())
    }
}
