//! The file as naga reads it, which gives every expression its type.

use naga::common::wgsl::TypeContext;
use naga::valid::{Capabilities, ModuleInfo, ShaderStages, ValidationFlags, Validator};
use naga::{Expression, Function, Handle, Module, Type, TypeInner};

use super::diagnosis::{Failure, explained};
use super::helpers::Helpers;
use super::tree::SyntaxTree;
use super::wording::short;
use crate::worlds::file::limits::{MAX_TYPE_BYTES, check_limit};
use crate::worlds::file::problem::{Checked, Problem, Span};

#[derive(Debug)]
pub struct Types {
    pub module: Module,
    pub info: ModuleInfo,
    /// The bytes of the user's text. The helpers' stubs follow.
    length: usize,
}

impl Types {
    pub fn of(file: &SyntaxTree, helpers: &Helpers, dimensions: usize) -> Checked<Self> {
        let stubs = helpers.stubs(file, dimensions);
        let typed = |code: &str| -> Result<Self, Failure> {
            let module = naga::front::wgsl::parse_str(&format!("{code}\n{stubs}"));
            let module = module.map_err(Failure::Unreadable)?;
            match Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module)
            {
                Ok(info) => Ok(Self { module, info, length: code.len() }),
                Err(error) => Err(Failure::Invalid(error.into(), module.into())),
            }
        };
        let types = typed(&file.tokens.code);
        let types =
            types.map_err(|why| explained(&why, file, helpers, |code| typed(code).err()))?;
        types.check_functions(file).map(|()| types)
    }

    fn check_functions(&self, file: &SyntaxTree) -> Checked {
        let everywhere = ShaderStages::COMPUTE | ShaderStages::VERTEX | ShaderStages::FRAGMENT;
        // Its two agents have limits of their own.
        let outcome = self.struct_named("Outcome").filter(|_| file.item("Outcome").is_none());
        let outcome = outcome.map(|outcome| &self.module.types[outcome].inner);
        for item in &file.items {
            let Some((handle, function)) = self.function(&item.name) else { continue };
            if !self.info[handle].available_stages.contains(everywhere) {
                let message = "a world file cannot use barriers, derivatives or `discard`";
                return Err(Problem::at(&item.span, message));
            }
            for (own, expression) in function.expressions.iter() {
                let value = self.value_type(handle, own);
                let is_exempt =
                    Some(value) == outcome || matches!(expression, Expression::GlobalVariable(_));
                let bytes = if is_exempt { 0 } else { value.size(self.module.to_ctx()) };
                let span = self.span(function, own).unwrap_or(item.span.clone());
                check_limit(bytes as usize, MAX_TYPE_BYTES as usize, &span, "bytes in one value")?;
            }
        }
        Ok(())
    }

    pub fn span(&self, function: &Function, expression: Handle<Expression>) -> Option<Span> {
        function.expressions.get_span(expression).to_range().filter(|span| span.end <= self.length)
    }

    pub fn type_of(&self, function: Handle<Function>, value: Handle<Expression>) -> &TypeInner {
        self.info[function][value].ty.inner_with(&self.module.types)
    }

    /// The type of an expression, or of what it points to.
    pub fn value_type(&self, function: Handle<Function>, value: Handle<Expression>) -> &TypeInner {
        match self.type_of(function, value) {
            TypeInner::Pointer { base, .. } => &self.module.types[*base].inner,
            own => own,
        }
    }

    pub fn function(&self, name: &str) -> Option<(Handle<Function>, &Function)> {
        self.module.functions.iter().find(|(_, function)| function.name.as_deref() == Some(name))
    }

    pub fn struct_named(&self, name: &str) -> Option<Handle<Type>> {
        let mut types = self.module.types.iter();
        types.find(|(_, ty)| ty.name.as_deref() == Some(name)).map(|(handle, _)| handle)
    }

    /// The types of a function's arguments, and that of its result.
    pub fn signature(&self, name: &str) -> (Vec<String>, Option<String>) {
        let Some((_, function)) = self.function(name) else { return Default::default() };
        let named = |ty| short(&self.module.to_ctx().type_to_string(ty));
        let arguments = function.arguments.iter().map(|argument| named(argument.ty));
        (arguments.collect(), function.result.as_ref().map(|result| named(result.ty)))
    }
}
