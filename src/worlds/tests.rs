//! What holds for every world's shaders and layout, with no GPU.

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Expression, Module, TypeInner};

use crate::engine::clock::Clock;
use crate::engine::{Roster, ScalarKind};
use crate::gpu::{Launch, Shader};
use crate::scenario::Scenario;

fn every_shader() -> Vec<Shader> {
    crate::measure::doctor::every_shader(Launch::default()).unwrap()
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
fn every_shader_validates_and_translates_within_webgpu_limits() {
    for shader in every_shader() {
        let module = parse(&shader);
        let info =
            Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
        let info = info
            .unwrap_or_else(|e| panic!("{}: {}", shader.path, e.emit_to_string(&shader.source)));
        let globals = module.global_variables.iter();
        let storage =
            globals.filter(|(_, global)| matches!(global.space, AddressSpace::Storage { .. }));
        assert!(storage.count() <= 8, "{} binds over 8 storage buffers", shader.path);

        assert!(!assigns_to_a_computed_component(&module, &info), "{}", shader.path);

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
    }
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
    let module =
        parse(every_shader().iter().find(|shader| shader.path == "engine/arrivals").unwrap());
    assert_eq!(layout(&module, "Clock"), rust_layout::<Clock>());
    assert_eq!(layout(&module, "Roster"), rust_layout::<Roster>());
}

#[test]
fn every_column_lies_where_its_shaders_expect() {
    for world in super::WORLDS {
        let blueprint = Scenario::preset(world.name).unwrap().blueprint().unwrap();
        for population in &blueprint.populations {
            let scope = population.state();
            let module =
                parse(&Shader::assemble("common/state", &scope, Launch::default()).unwrap());
            for column in &population.columns {
                let (members, size) = layout(&module, column.element);
                assert!([4, 8, 16].contains(&size) && size == 4 * column.stride, "{}", column.name);
                for scalar in &column.scalars {
                    let member = match (scalar.name, &scalar.kind) {
                        ("x", _) => "position",
                        ("vx", _) => "velocity",
                        ("y" | "z" | "vy" | "vz", ScalarKind::Float(_)) => continue,
                        (name, _) => name,
                    };
                    assert!(members.contains(&(member.to_owned(), 4 * scalar.word)), "{member}");
                }
            }
        }
    }
}
