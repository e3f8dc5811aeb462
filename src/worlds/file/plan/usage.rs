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
    /// Where members are agents themselves, the fields that are read of any of those.
    pub of_members: u64,
}

impl Usage {
    pub const ALL: Self = Self { read: u64::MAX, written: u64::MAX, of_members: u64::MAX };

    pub fn and(self, other: Self) -> Self {
        Self {
            read: self.read | other.read,
            written: self.written | other.written,
            of_members: self.of_members | other.of_members,
        }
    }
}

/// An argument, an agent among its members, or a whole copy of either.
#[derive(Clone, Copy)]
struct Origin {
    argument: usize,
    is_member: bool,
    unexplained_uses: usize,
}

impl Origin {
    /// Notes one of its uses.
    fn explain(&mut self, usage: Usage, usages: &mut [Usage]) {
        let own = match self.is_member {
            true => Usage { of_members: usage.read, ..Usage::default() },
            false => usage,
        };
        usages[self.argument] = usages[self.argument].and(own);
        self.unexplained_uses = self.unexplained_uses.saturating_sub(1);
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
            // The results of calls are followed like further arguments.
            let (mut origins, mut callees) = (HashMap::new(), Vec::new());
            for (own, expression) in function.expressions.iter() {
                let info = &types.info[handle][own];
                let origin = |argument, is_member| Origin {
                    argument,
                    is_member,
                    unexplained_uses: info.ref_count,
                };
                match *expression {
                    Expression::FunctionArgument(index) => {
                        origins.insert(own, origin(index as usize, false));
                    }
                    Expression::CallResult(callee) => {
                        origins.insert(own, origin(usages.len(), false));
                        usages.push(Usage::default());
                        callees.extend([&types.module.functions[callee].name]);
                    }
                    Expression::Load { pointer } => {
                        let Some(base) = origins.get_mut(&pointer) else { continue };
                        base.explain(Usage::default(), &mut usages);
                        let copy = origin(base.argument, base.is_member);
                        origins.insert(own, copy);
                    }
                    Expression::AccessIndex { base, index } => {
                        let Some(base) = origins.get_mut(&base) else { continue };
                        let read = 1u64.checked_shl(index).unwrap_or(0);
                        let written = if written.contains(&own) { read } else { 0 };
                        base.explain(Usage { read, written, of_members: 0 }, &mut usages);
                        let member = origin(base.argument, true);
                        let name =
                            info.ty.handle().and_then(|ty| types.module.types[ty].name.as_deref());
                        origins.extend((name == Some("Agent")).then_some((own, member)));
                    }
                    _ => {}
                }
            }
            for (statement, _) in calls {
                let Statement::Call { function: callee, arguments, .. } = statement else {
                    continue;
                };
                for (passed, theirs) in arguments.iter().zip(&known[callee.index()]) {
                    if let Some(origin) = origins.get_mut(passed) {
                        origin.explain(*theirs, &mut usages);
                    }
                }
            }
            for (own, mut origin) in origins.into_iter().filter(|(_, it)| it.unexplained_uses > 0) {
                let written = if written.contains(&own) { u64::MAX } else { 0 };
                origin.explain(Usage { written, ..Usage::ALL }, &mut usages);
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
