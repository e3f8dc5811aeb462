//! The struct `Globals`: the state of the world as a whole.

use naga::{Expression, Statement};

use super::field::DeclaredField;
use super::usage::root_of;
use crate::gpu::walk::statements;
use crate::worlds::file::limits::{MAX_GLOBALS, check_limit};
use crate::worlds::file::problem::{Checked, Problem};
use crate::worlds::file::read::Parsed;

pub fn read(parsed: &Parsed) -> Checked<Vec<DeclaredField>> {
    let (mut fields, mut numbers) = (Vec::new(), 0usize);
    if !parsed.tree.has_globals() {
        return Ok(fields);
    }
    for (member, shape) in parsed.members("Globals")? {
        numbers = numbers.saturating_add(shape.size());
        check_limit(numbers, MAX_GLOBALS, &member.span, "numbers in `Globals`")?;
        fields.push(DeclaredField::read(&parsed.tree, member, shape, false)?);
    }
    check_read_only(parsed).map(|()| fields)
}

/// Each thread has a copy of `globals`, so an assignment to it would be lost.
fn check_read_only(parsed: &Parsed) -> Checked {
    let module = &parsed.types.module;
    for (_, function) in module.functions.iter() {
        for (statement, span) in statements(&function.body) {
            let Statement::Store { pointer, .. } = statement else { continue };
            let root = &function.expressions[root_of(function, *pointer)];
            let Expression::GlobalVariable(variable) = root else { continue };
            if module.global_variables[*variable].name.as_deref() == Some("globals") {
                let message = "only `update_globals` can change `globals`, through its argument";
                return Err(Problem::at(&span.to_range().unwrap_or_default(), message)
                    .hint("to add something up over the agents, give them a field and a `@sum`"));
            }
        }
    }
    Ok(())
}
