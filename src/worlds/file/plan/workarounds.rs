//! The parts of the user's code that must be written another way for some drivers.

use std::collections::HashMap;

use naga::common::wgsl::TypeContext;
use naga::proc::TypeResolution;
use naga::{
    ArraySize, Expression, Function, Handle, MathFunction, Module, Statement, Type, TypeInner,
};

use crate::gpu::walk::statements;
use crate::worlds::file::problem::{Checked, Problem};
use crate::worlds::file::read::Types;

#[derive(Debug, Default)]
pub struct Workarounds {
    /// By the byte at which a call starts: the function of `world_file/builtins.wgsl` to call.
    pub stand_ins: HashMap<usize, String>,
    /// By the same: the arguments that point into a variable. SPIR-V passes only pointers to whole
    /// ones, so the function gets a copy, which is then stored back.
    pub lent_parts: HashMap<usize, Vec<usize>>,
    /// What each alias stands for: a plain type or a struct, and the lengths of the arrays round
    /// that, from the inside. naga takes an alias for a type of its own, so its HLSL may define a
    /// function twice, and its SPIR-V may mix up two types of array.
    pub aliases: HashMap<String, (String, Vec<u32>)>,
}

fn spelt_out(module: &Module, handle: Handle<Type>) -> Option<(String, Vec<u32>)> {
    let ty = &module.types[handle];
    match ty.inner {
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
            let (item, lengths) = spelt_out(module, base)?;
            Some((item, [lengths, vec![length.get()]].concat()))
        }
        TypeInner::Struct { .. } => Some((ty.name.clone()?, Vec::new())),
        _ => {
            let plain = ty.inner.scalar().map(|_| TypeResolution::Value(ty.inner.clone()))?;
            Some((module.to_ctx().type_resolution_to_string(&plain), Vec::new()))
        }
    }
}

impl Workarounds {
    pub fn find(types: &Types) -> Checked<Self> {
        let (module, mut found) = (&types.module, Self::default());
        for (handle, function) in module.functions.iter() {
            found.find_lent_parts(types, handle, function)?;
            for (own, expression) in function.expressions.iter() {
                let name = match expression {
                    Expression::Math { fun: MathFunction::Atan2, .. } => "teem_atan2",
                    Expression::Math { fun: MathFunction::Tanh, .. } => "teem_tanh",
                    _ => continue,
                };
                let name = match types.type_of(handle, own) {
                    TypeInner::Vector { size, .. } => format!("{name}_{}", *size as u8),
                    _ => name.to_owned(),
                };
                found.stand_ins.extend(types.span(function, own).map(|span| (span.start, name)));
            }
        }
        for (handle, ty) in module.types.iter() {
            if !matches!(ty.inner, TypeInner::Struct { .. }) {
                found.aliases.extend(ty.name.clone().zip(spelt_out(module, handle)));
            }
        }
        Ok(found)
    }

    fn find_lent_parts(
        &mut self,
        types: &Types,
        handle: Handle<Function>,
        function: &Function,
    ) -> Checked {
        let is_part = |argument: Handle<Expression>| {
            let is_access = matches!(
                function.expressions[argument],
                Expression::Access { .. } | Expression::AccessIndex { .. }
            );
            is_access && types.type_of(handle, argument).pointer_space().is_some()
        };
        for (statement, span) in statements(&function.body) {
            let Statement::Call { arguments, result, .. } = statement else { continue };
            let parts: Vec<_> = (0..arguments.len()).filter(|it| is_part(arguments[*it])).collect();
            let Some(span) = span.to_range().filter(|_| !parts.is_empty()) else { continue };
            if result.is_some() {
                let message =
                    "a function that returns a value cannot take a pointer into a variable";
                return Err(Problem::at(&span, message)
                    .hint("copy that part into a `var` of its own, and pass a pointer to that"));
            }
            self.lent_parts.insert(span.start, parts);
        }
        Ok(())
    }
}
