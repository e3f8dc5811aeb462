//! Rewrites the assignments that FXC, DirectX 12's default compiler, rejects.
//!
//! It cannot write by a run-time index to a part of a vector or matrix, nor to an array in a
//! variable that is a struct. teem's own shaders never do, but a world file may. Other compilers
//! get the shader as it is, since the way round costs copies.

use std::ops::Range;

use naga::valid::{Capabilities, FunctionInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Expression, Function, Handle, Module, Statement, TypeInner};

use super::walk::{chain, statements};

/// What FXC says of those that are left.
pub const REFUSAL: &str = "X3500";
pub const WAY_OUT: &str = "DirectX 12's compiler cannot write through a pointer to an item that is \
    picked at run time; assign to the item in a statement of its own, as in `senses.bins[i] += 1.0;`, \
    or use `--backend vulkan`";

/// One assignment can have several such indices, and a round rewrites the first of each.
const MAX_ROUNDS: usize = 8;

/// `source` with the same meaning, or `None` if it needs no change.
pub fn rewritten(source: &str) -> Option<String> {
    let rounds = std::iter::successors(round(source), |text| round(text)).take(MAX_ROUNDS);
    rounds.last()
}

fn round(source: &str) -> Option<String> {
    let module = naga::front::wgsl::parse_str(source).ok()?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
    let (info, mut edits) = (info.ok()?, Vec::new());
    for (handle, function) in module.functions.iter() {
        let scope = Scope { source, module: &module, function, info: &info[handle] };
        for (statement, span) in statements(&function.body) {
            if let Statement::Store { pointer, .. } = statement {
                edits.extend(span.to_range().and_then(|range| scope.edit(range, *pointer)));
            }
        }
    }
    edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    let mut text = source.to_owned();
    edits.iter().for_each(|(range, new)| text.replace_range(range.clone(), new));
    (!edits.is_empty()).then_some(text)
}

struct Scope<'a> {
    source: &'a str,
    module: &'a Module,
    function: &'a Function,
    info: &'a FunctionInfo,
}

impl Scope<'_> {
    /// What a pointer into a thread's own variables points to.
    fn pointee(&self, pointer: Handle<Expression>) -> Option<TypeInner> {
        let ty = self.info[pointer].ty.inner_with(&self.module.types);
        let is_own = matches!(ty.pointer_space()?, AddressSpace::Function | AddressSpace::Private);
        Some(ty.pointer_base_type().filter(|_| is_own)?.inner_with(&self.module.types).clone())
    }

    /// The first index on the way to `pointer` that FXC rejects, and what it is an index into.
    fn rejected_access(&self, pointer: Handle<Expression>) -> Option<[Handle<Expression>; 2]> {
        let path: Vec<_> = chain(self.function, pointer).collect();
        let is_array = |part| matches!(self.pointee(part), Some(TypeInner::Array { .. }));
        let is_in_array = matches!(self.pointee(*path.last()?)?, TypeInner::Array { .. });
        let is_rejected = |[access, base]: &[_; 2]| {
            matches!(self.function.expressions[*access], Expression::Access { .. })
                && !(is_in_array && is_array(*base))
        };
        path.array_windows().rev().copied().find(is_rejected)
    }

    /// A block that does what the assignment at `statement` does, by way of a copy of the item.
    fn edit(
        &self,
        statement: Range<usize>,
        pointer: Handle<Expression>,
    ) -> Option<(Range<usize>, String)> {
        let [access, base] = self.rejected_access(pointer)?;
        let (source, start) = (self.source, statement.start);
        let end = start + source[statement].trim_end_matches(';').len();
        let span = self.function.expressions.get_span(access).to_range()?;
        // No block can stand in the head of a `for`.
        let stands_alone = !source[..start].trim_end().ends_with('(')
            && source[end..].trim_start().starts_with(';');
        (stands_alone && span.start == start).then_some(())?;
        let (whole, index) = split_at_last_index(&source[span.clone()])?;
        let is_variable = matches!(
            self.function.expressions[base],
            Expression::LocalVariable(_) | Expression::GlobalVariable(_)
        );
        let is_name = !whole.contains(['.', '[', '(']);
        let address = if is_name && !is_variable { "" } else { "&" };
        let write_back = match self.pointee(base)? {
            TypeInner::Vector { size, .. } | TypeInner::Matrix { columns: size, .. } => (0..size as u32)
                .map(|at| format!("if teem_at == {at}u {{ (*teem_whole)[{at}] = teem_item; }} "))
                .collect(),
            _ => "var teem_copy = *teem_whole; teem_copy[teem_at] = teem_item; *teem_whole = teem_copy;"
                .to_owned(),
        };
        let text = format!(
            "{{ let teem_whole = {address}{whole}; let teem_at = u32({index}); \
             var teem_item = (*teem_whole)[teem_at]; teem_item{}; {write_back} }}",
            &source[span.end..end]
        );
        Some((start..end, text))
    }
}

/// `a[i].b` and `j[0]`, for `a[i].b[j[0]]`.
fn split_at_last_index(access: &str) -> Option<(&str, &str)> {
    let (inside, mut depth) = (access.strip_suffix(']')?, 1);
    let (open, _) = inside.char_indices().rev().find(|(_, sign)| {
        depth += i32::from(*sign == ']') - i32::from(*sign == '[');
        depth == 0
    })?;
    Some((&inside[..open], &inside[open + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::{Array, Bindings, DispatchSize, Memory};
    use crate::platform::Wait;

    const SHADER: &str = "
        struct Part { list: array<f32, 3>, way: vec3f }
        struct Whole { bins: array<f32, 4>, parts: array<Part, 2>, turn: mat2x2f, counts: vec2u }
        @group(0) @binding(0) var<storage, read_write> seen: array<f32>;
        fn next(calls: ptr<function, u32>) -> u32 { *calls += 1u; return *calls % 2u; }
        fn disturb(whole: ptr<function, Whole>) -> f32 { whole.bins[3] += 7.0; return 2.0; }
        fn nudge(way: ptr<function, vec3f>, i: u32) { way[i] = 5; (*way)[i + 1u] -= 3.0; }
        fn fill(whole: ptr<function, Whole>, calls: ptr<function, u32>, i: u32) {
            whole.bins[i] += disturb(whole);
            (*whole).parts[next(calls)].list[whole.counts[i] + 1u] = 3;
            if i == 1u { whole.parts[i].way[next(calls)] += 4.0; } else { whole.counts[i]++; }
            whole.turn[i][1u - i] = 6.0;
        }
        fn work() {
            var whole: Whole;
            var calls = 0u;
            var ways: array<vec3f, 2>;
            var way: vec3f;
            for (var i = 0u; i < 2u + u32(seen[0]); i++) {
                fill(&whole, &calls, i);
                nudge(&way, i);
                ways[next(&calls)][i] += 8.0;
            }
            for (var i = 0u; i < 12u; i++) {
                let part = whole.parts[i / 6u];
                seen[i] = whole.bins[i % 4u] + 10.0 * part.list[i % 3u] + 100.0 * part.way[i % 3u]
                    + 1e3 * whole.turn[i % 2u][i / 6u] + 1e4 * way[i % 3u] + 1e5 * ways[i % 2u][i % 3u];
            }
        }
        @compute @workgroup_size(1) fn main() { work(); }";

    fn results(source: &str) -> Vec<f32> {
        let seen = Array::<f32>::zeroed("seen", 12);
        let source = source.replace("@group(0) @binding(0) ", "");
        let bindings = Bindings::default().with("seen", &seen).define(source);
        let memory = Memory::new(crate::testing::gpu(), std::slice::from_ref(&*seen)).unwrap();
        memory.run([&bindings.kernel("common/math", DispatchSize::ONE_GROUP)]).unwrap();
        memory.read(&seen, 12).wait().unwrap()
    }

    #[test]
    fn rewritten_assignments_do_what_they_did() {
        let changed = rewritten(SHADER).unwrap();
        assert_eq!(changed.matches("let teem_whole").count(), 11, "{changed}");
        assert_eq!(rewritten(&changed), None);
        assert_eq!(results(&changed), results(SHADER));
    }
}
