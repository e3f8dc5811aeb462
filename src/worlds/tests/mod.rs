//! What holds for every world's shaders and layout, with no GPU.

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Expression, Module, TypeInner};

use crate::engine::clock::Clock;
use crate::engine::{Counts, ScalarKind};
use crate::gpu::{DispatchSize, KernelConfig, Shader};
use crate::scenario::Scenario;

fn every_shader() -> Vec<Shader> {
    let aliased = "//! @space(9, 9) @founders(9)
        alias Pair = vec2<f32>;
        struct Agent { position: Pair }
        fn found() -> Agent { return Agent(Pair() + Vector() + vec2f()); }
        fn act(me: ptr<function, Agent>) {
            for (var i = 0; i < 2; i++) { var way: Pair; me.position += way + vec2f(); }
        }";
    let users = Scenario::from_world_text("aliased.wgsl", aliased).unwrap().blueprint().unwrap();
    let assemble = |program| Shader::assemble(&program, KernelConfig::default()).unwrap();
    let built_in = crate::measure::doctor::every_shader(KernelConfig::default()).unwrap();
    built_in.into_iter().chain(users.programs().into_iter().map(assemble)).collect()
}

fn parse(shader: &Shader) -> Module {
    let module = naga::front::wgsl::parse_str(&shader.source);
    module
        .unwrap_or_else(|error| panic!("{}: {}", shader.path, error.emit_to_string(&shader.source)))
}

/// Each member's name and byte offset, and the struct's size.
fn layout(module: &Module, name: &str) -> (Vec<(String, u32)>, u32) {
    let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
    let TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no struct") };
    (members.iter().map(|member| (member.name.clone().unwrap(), member.offset)).collect(), *span)
}

/// Whether it holds `vector[index] = ...` with an index known only at run time, which FXC rejects.
fn assigns_to_a_computed_component(module: &Module, info: &ModuleInfo) -> bool {
    let called = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entries = module.entry_points.iter().enumerate();
    let entries = entries.map(|(index, entry)| (&entry.function, info.get_entry_point(index)));
    called.chain(entries).any(|(function, info)| {
        function.expressions.iter().any(|(access, expression)| {
            let Expression::Access { base, .. } = expression else { return false };
            let pointee = info[*base].ty.inner_with(&module.types).pointer_base_type();
            let is_vector = pointee.is_some_and(|pointee| {
                matches!(pointee.inner_with(&module.types), TypeInner::Vector { .. })
            });
            let loads = Expression::Load { pointer: access };
            is_vector && function.expressions.iter().all(|(_, other)| *other != loads)
        })
    })
}

#[test]
fn an_assignment_to_a_computed_component_is_found() {
    let found = |statement: &str| {
        let source = format!("fn f(i: u32) {{ var v = vec3f(); {statement} }}");
        let module = naga::front::wgsl::parse_str(&source).unwrap();
        let info =
            Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
        assigns_to_a_computed_component(&module, &info.unwrap())
    };
    assert_eq!(["v[i] = 1.0;", "v[1] = v[i];"].map(found), [true, false]);
}

#[test]
fn every_shader_validates_and_translates() {
    for shader in every_shader() {
        let module = parse(&shader);
        let info =
            Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
        let info = info
            .unwrap_or_else(|e| panic!("{}: {}", shader.path, e.emit_to_string(&shader.source)));
        assert!(!assigns_to_a_computed_component(&module, &info), "{}", shader.path);
        let mut aliases = module.types.iter().map(|(_, ty)| ty).filter(|ty| ty.name.is_some());
        let is_array = |ty: &naga::Type| matches!(ty.inner, naga::TypeInner::Array { .. });
        assert!(!aliases.any(is_array), "{} has an alias of an array", shader.path);

        spv::write_vec(&module, &info, &spv::Options::default(), None).unwrap();
        let metal = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (_, translated) =
            msl::write_string(&module, &info, &metal, &Default::default()).unwrap();
        assert!(translated.entry_point_names.iter().all(Result::is_ok), "{}", shader.path);
        let (mut text, options, pipeline) =
            (String::new(), hlsl::Options::default(), Default::default());
        let translated =
            hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
        assert!(translated.entry_point_names.iter().all(Result::is_ok), "{}", shader.path);
        // naga defines one of these twice for a type and its alias.
        let mut zeros =
            text.lines().filter(|line| line.contains(" ZeroValue") && line.ends_with("() {"));
        let mut defined = std::collections::HashSet::new();
        assert!(zeros.all(|line| defined.insert(line)), "{}", shader.path);
    }
}

/// That is with all that watches it, its tools and its picture.
#[test]
fn no_shader_of_a_preset_binds_more_than_its_device_has() {
    let mut excess = std::collections::BTreeSet::new();
    for storage_buffers in [9, 10, 16] {
        let config = KernelConfig { storage_buffers, ..KernelConfig::default() };
        let shaders = crate::measure::doctor::every_shader(config).unwrap();
        for shader in shaders.iter().filter(|shader| shader.storage_buffers() > storage_buffers) {
            let (path, count) = (&shader.path, shader.storage_buffers());
            excess.insert(format!("{path} binds {count} of {storage_buffers}"));
        }
    }
    // That of `brains/sexual`.
    assert_eq!(Vec::from_iter(excess), ["worlds/brains/integrate binds 10 of 9"]);
}

#[test]
fn the_engines_structs_agree_with_their_shaders() {
    /// Fills each word with its own byte offset, so that every field tells where it lies.
    fn rust_layout<T: bytemuck::Pod + serde::Serialize>() -> (Vec<(String, u32)>, u32) {
        let offsets: Vec<u32> = (0..size_of::<T>() as u32).step_by(4).collect();
        let value =
            serde_json::to_value(bytemuck::pod_read_unaligned::<T>(bytemuck::cast_slice(&offsets)));
        let fields = value.unwrap().as_object().unwrap().clone().into_iter();
        (
            fields.map(|(name, at)| (name, at.as_u64().unwrap() as u32)).collect(),
            size_of::<T>() as u32,
        )
    }
    let module = parse(every_shader().iter().find(|shader| shader.path == "engine/admit").unwrap());
    assert_eq!(layout(&module, "Clock"), rust_layout::<Clock>());
    assert_eq!(layout(&module, "Counts"), rust_layout::<Counts>());
}

#[test]
fn every_column_lies_where_its_shaders_expect() {
    for world in super::WORLDS {
        let blueprint = Scenario::preset(world.name).unwrap().blueprint().unwrap();
        for population in &blueprint.populations {
            let bindings = population.bindings();
            let module = parse(
                &Shader::assemble(&bindings.program("common/state"), KernelConfig::default())
                    .unwrap(),
            );
            for column in &population.columns {
                let (members, size) = layout(&module, column.element);
                assert_eq!(size, 4 * column.stride(), "{}", column.name);
                for scalar in column.scalars.iter().filter(|_| members[0].0 != "words") {
                    let member = match (scalar.name.as_str(), &scalar.kind) {
                        ("source", _) if population.is_links => "ends",
                        ("target", _) if population.is_links => continue,
                        ("x", _) => "position",
                        ("vx", _) => "velocity",
                        ("y" | "z" | "vy" | "vz", ScalarKind::Float(_)) => continue,
                        (name, _) => name,
                    };
                    let is_it = |(name, at): &(String, u32)| {
                        *at == 4 * scalar.word
                            && [member, &format!("own_{}", scalar.name)].contains(&&**name)
                    };
                    assert!(members.iter().any(is_it), "{member}");
                }
            }
        }
    }
}

/// The names and numbers that a shader finds in `bytes`, in their order.
fn read_as_shader(module: &Module, ty: naga::Handle<naga::Type>, bytes: &[u8]) -> Vec<String> {
    let numbers = |scalar: &naga::Scalar, count: usize| {
        let number = |word: &[u8]| match scalar.kind {
            naga::ScalarKind::Float => format!("{:?}", bytemuck::pod_read_unaligned::<f32>(word)),
            _ => bytemuck::pod_read_unaligned::<u32>(word).to_string(),
        };
        bytes.chunks(4).take(count).map(number).collect()
    };
    match &module.types[ty].inner {
        TypeInner::Scalar(scalar) => numbers(scalar, 1),
        TypeInner::Vector { size, scalar } => numbers(scalar, *size as usize),
        TypeInner::Matrix { scalar, .. } => numbers(scalar, 16),
        TypeInner::Struct { members, .. } => (members.iter())
            .flat_map(|member| {
                let name = format!("{}:", member.name.as_ref().unwrap());
                [vec![name], read_as_shader(module, member.ty, &bytes[member.offset as usize..])]
                    .concat()
            })
            .collect(),
        TypeInner::Array { base, stride, size: naga::ArraySize::Constant(length) } => (bytes
            .chunks(*stride as usize))
        .take(length.get() as usize)
        .flat_map(|item| read_as_shader(module, *base, item))
        .collect(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn every_uniform_that_encase_writes_reads_the_same_in_its_shader() {
    let mut types = std::collections::BTreeSet::new();
    for shader in every_shader() {
        let module = parse(&shader);
        for (variable, buffer) in &shader.bindings {
            let Some(written) = &buffer.written_from else { continue };
            let mut globals = module.global_variables.iter().map(|(_, global)| global);
            let ty =
                globals.find(|global| global.name.as_deref() == Some(&variable.name)).unwrap().ty;
            let words =
                written.split([' ', ',', '(', ')']).filter(|word| !word.ends_with("_axis:"));
            let words = words.filter(|word| word.ends_with(':') || word.parse::<f64>().is_ok());
            let found = read_as_shader(&module, ty, buffer.contents().unwrap());
            assert_eq!(found, words.collect::<Vec<_>>(), "{}", shader.path);
            let name = module.types[ty].name.clone().unwrap();
            assert!(written.starts_with(&format!("{name} {{")), "{name} is written from {written}");
            types.insert(name);
        }
    }
    assert!(types.len() >= 20, "{types:?}");
}

#[test]
fn a_step_of_a_million_takes_few_dispatches() {
    let dispatches = |world| {
        let config = KernelConfig { storage_buffers: 16, ..KernelConfig::default() };
        let scenario = Scenario::preset(world).unwrap().with_population(1_000_000);
        (scenario.fitted_to(config).blueprint().unwrap())
            .step_kernels()
            .filter(|k| !matches!(k.size, DispatchSize::Groups { groups: 0, .. }))
            .count()
    };
    for (world, most) in [("circles", 8), ("primordial", 18), ("craigles", 14), ("island", 20)] {
        assert!(dispatches(world) <= most, "{world} takes {}", dispatches(world));
    }
}

#[test]
fn tools_keep_the_names_that_scenario_files_use() {
    for (preset, keys) in [
        (
            "primordial/continents",
            "food creatures erase new_oasis move_oasis resize_oasis walls fertility temperature",
        ),
        ("island", "creatures erase"),
        ("wolf-sheep", "creatures erase paint_grass"),
    ] {
        let interaction = Scenario::preset(preset).unwrap().blueprint().unwrap().interaction;
        let known: Vec<_> = interaction.tools.iter().map(|tool| tool.key()).collect();
        assert!(keys.split(' ').all(|key| interaction.tool(key).is_ok()), "{preset}: {known:?}");
    }
}
