//! Which fields of an agent a function reads and writes. A kernel loads and stores only those, and
//! those that `meet` reads of a neighbour are packed together.

use std::collections::{BTreeSet, HashMap};

use naga::{Expression, Function, Handle, Statement};

use crate::gpu::walk::{chain, statements};
use crate::worlds::file::read::Types;

/// A bit for each member of the argument's struct.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// Those written count too, as a write may be left out.
    pub read: u64,
    pub written: u64,
}

impl Usage {
    pub const ALL: Self = Self { read: u64::MAX, written: u64::MAX };

    pub fn and(self, other: Self) -> Self {
        Self { read: self.read | other.read, written: self.written | other.written }
    }
}

pub fn root_of(function: &Function, pointer: Handle<Expression>) -> Handle<Expression> {
    chain(function, pointer).last().unwrap_or(pointer)
}

/// The pointers that `function` stores through or hands on, and all that those point into.
pub fn written_through(function: &Function) -> BTreeSet<Handle<Expression>> {
    let mut pointers = Vec::new();
    for (statement, _) in statements(&function.body) {
        match statement {
            Statement::Store { pointer, .. } => pointers.push(*pointer),
            Statement::Call { arguments, .. } => pointers.extend(arguments),
            _ => {}
        }
    }
    pointers.into_iter().flat_map(|pointer| chain(function, pointer)).collect()
}

/// For each function and each of its arguments.
pub struct Usages {
    arguments: HashMap<String, Vec<Usage>>,
    /// The members that its callers read of each function's result.
    results: HashMap<String, u64>,
}

impl Usages {
    pub fn of(types: &Types) -> Self {
        let (mut known, mut results) = (Vec::<Vec<Usage>>::new(), HashMap::new());
        // A function comes after those that it calls.
        for (handle, function) in types.module.functions.iter() {
            let (calls, written) = (statements(&function.body), written_through(function));
            let mut usages = vec![Usage::default(); function.arguments.len()];
            // For an argument and each whole copy of it: which argument, and its uses not yet explained.
            // The results of calls are followed in the same way, as further arguments.
            let (mut origins, mut callees) = (HashMap::new(), Vec::new());
            for (own, expression) in function.expressions.iter() {
                let uses = types.info[handle][own].ref_count;
                match *expression {
                    Expression::FunctionArgument(index) => {
                        origins.insert(own, (index as usize, uses));
                    }
                    Expression::CallResult(callee) => {
                        origins.insert(own, (usages.len(), uses));
                        usages.push(Usage::default());
                        callees.extend([&types.module.functions[callee].name]);
                    }
                    Expression::Load { pointer: base } | Expression::AccessIndex { base, .. } => {
                        let Some((argument, unexplained)) = origins.get_mut(&base) else {
                            continue;
                        };
                        *unexplained = unexplained.saturating_sub(1);
                        let argument = *argument;
                        if let Expression::AccessIndex { index, .. } = *expression {
                            let bit = 1u64.checked_shl(index).unwrap_or(0);
                            let written = if written.contains(&own) { bit } else { 0 };
                            usages[argument] = usages[argument].and(Usage { read: bit, written });
                        } else {
                            origins.insert(own, (argument, uses));
                        }
                    }
                    _ => {}
                }
            }
            for (statement, _) in calls {
                let Statement::Call { function: callee, arguments, .. } = statement else {
                    continue;
                };
                for (passed, theirs) in arguments.iter().zip(&known[callee.index()]) {
                    let Some((argument, unexplained)) = origins.get_mut(passed) else { continue };
                    *unexplained = unexplained.saturating_sub(1);
                    usages[*argument] = usages[*argument].and(*theirs);
                }
            }
            for (own, (argument, _)) in origins.into_iter().filter(|(_, (_, left))| *left > 0) {
                let written = if written.contains(&own) { u64::MAX } else { 0 };
                usages[argument] = usages[argument].and(Usage { written, ..Usage::ALL });
            }
            for (usage, name) in usages.split_off(function.arguments.len()).iter().zip(callees) {
                *results.entry(name.clone().unwrap_or_default()).or_default() |= usage.read;
            }
            for (usage, argument) in usages.iter_mut().zip(&function.arguments) {
                let is_pointer = types.module.types[argument.ty].inner.pointer_space().is_some();
                usage.written &= if is_pointer { u64::MAX } else { 0 };
            }
            known.push(usages);
        }
        let names =
            types.module.functions.iter().map(|(_, it)| it.name.clone().unwrap_or_default());
        Self { arguments: names.zip(known).collect(), results }
    }

    pub fn of_results(&self, functions: &[&str]) -> u64 {
        functions.iter().filter_map(|name| self.results.get(*name)).fold(0, |all, read| all | read)
    }

    /// None at all, if there is no such function or argument.
    pub fn of_argument(&self, function: &str, index: usize) -> Usage {
        self.arguments.get(function).and_then(|all| all.get(index)).copied().unwrap_or_default()
    }
}
