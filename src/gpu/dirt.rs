//! Fills workgroup memory with rubbish before a kernel starts, on a guarded device.
//!
//! Pipelines do not zero that memory, but a software driver often hands it over as zeros anyway.
//! A kernel that reads it before writing it would then pass its tests and fail on a card.

use naga::{AddressSpace, ArraySize, Binding, BuiltIn, Handle, Module, Type, TypeInner};

/// `source` with its entry point starting so, or `None` if it has no workgroup memory.
pub fn with_dirty_workgroup(source: &str) -> Option<String> {
    let module = naga::front::wgsl::parse_str(source).ok()?;
    let globals = module.global_variables.iter().map(|(_, global)| global);
    let fills: String = (globals.filter(|global| global.space == AddressSpace::WorkGroup))
        .filter_map(|global| Some(fill(&module, global.name.as_deref()?, global.ty)))
        .collect();
    let main = &module.entry_points.first().filter(|_| !fills.is_empty())?.function;
    let is_lane = Some(Binding::BuiltIn(BuiltIn::LocalInvocationIndex));
    let lane = main.arguments.iter().find(|argument| argument.binding == is_lane)?.name.as_ref()?;
    let start = source.find("fn main(")?;
    let (head, body) = source.split_at(start + source[start..].find('{')? + 1);
    Some(format!("{head} if {lane} == 0u {{ {fills} }} workgroupBarrier(); {body}"))
}

fn fill(module: &Module, place: &str, ty: Handle<Type>) -> String {
    match &module.types[ty].inner {
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
            let index = format!("dirt_{}", place.len());
            let each = fill(module, &format!("{place}[{index}]"), *base);
            format!("for (var {index} = 0u; {index} < {length}u; {index}++) {{ {each} }}")
        }
        TypeInner::Atomic(_) => format!("atomicStore(&{place}, 0x00d7d7d7);"),
        _ => format!("{place} = {place} * 0 + 0x00d7d7d7;"),
    }
}

#[cfg(test)]
mod tests {
    use crate::gpu::{Array, Bindings, DispatchSize, Memory};
    use crate::platform::Wait;

    #[test]
    fn a_kernel_that_reads_workgroup_memory_first_finds_rubbish() {
        let seen = Array::<u32>::zeroed("seen", 2);
        let bindings = Bindings::default().with("seen", &seen).define(
            "var<storage, read_write> seen: vec2u;
             var<workgroup> count: atomic<u32>;
             var<workgroup> table: array<u32, 9>;
             @compute @workgroup_size(4)
             fn main(@builtin(local_invocation_index) lane: u32) {
                 seen = vec2u(atomicLoad(&count), table[8]);
             }",
        );
        let memory = Memory::new(crate::testing::gpu(), std::slice::from_ref(&*seen)).unwrap();
        memory.run([&bindings.kernel("common/math", DispatchSize::ONE_GROUP)]).unwrap();
        assert_eq!(memory.read(&seen, 2).wait().unwrap(), [0x00d7_d7d7; 2]);
    }
}
