//! A complete WGSL module, and what naga finds in it.
//!
//! Shaders declare buffers without binding numbers. Each gets its number here, and its buffer from
//! the program's bindings by the variable's name.

use std::sync::{Arc, LazyLock};

use naga::valid::{Capabilities, GlobalUse, ValidationFlags, Validator};
use naga::{AddressSpace, ArraySize, ResourceBinding, StorageAccess, TypeInner};
use wgpu::BufferBindingType;

use super::cache::{Cache, Key};
use super::source::{Source, preludes};
use super::{Buffer, KernelConfig, Program};
use crate::error::{Error, Result};

#[derive(Debug)]
pub struct Shader {
    pub path: String,
    pub source: Arc<str>,
    /// Whether it holds a user's code.
    pub is_checked: bool,
    /// The buffers that its entry points use.
    pub bindings: Vec<(Variable, Buffer)>,
}

/// A buffer as a shader declares and uses it.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Arc<str>,
    pub(super) number: u32,
    pub(super) kind: BufferBindingType,
    /// The stride of an array without a length, or else the size of the whole.
    pub(super) element_bytes: u32,
    /// Whether it is such an array.
    pub(super) is_array: bool,
    /// As it was declared, whatever its `kind` is on the device.
    pub(super) is_uniform: bool,
    pub(super) usage: GlobalUse,
}

/// All that decides a compiled module on one device.
#[derive(PartialEq, Eq, Hash)]
pub struct ModuleKey {
    source: Arc<str>,
    is_checked: bool,
}

impl Key for ModuleKey {
    fn is_users(&self) -> bool {
        self.is_checked
    }
}

/// All that decides a render pipeline on one device.
#[derive(PartialEq, Eq, Hash)]
pub struct RenderKey {
    pub module: ModuleKey,
    pub target: wgpu::ColorTargetState,
    pub depth_stencil: Option<wgpu::DepthStencilState>,
}

impl Key for RenderKey {
    fn is_users(&self) -> bool {
        self.module.is_checked
    }
}

/// All that decides a [`Reflection`].
#[derive(PartialEq, Eq, Hash)]
struct SourceKey {
    path: &'static str,
    preludes: Vec<Arc<str>>,
    uniforms_as_storage: bool,
    is_checked: bool,
}

impl Key for SourceKey {
    fn is_users(&self) -> bool {
        self.is_checked
    }
}

#[derive(Clone)]
struct Reflection {
    source: Arc<str>,
    variables: Arc<[Variable]>,
}

impl Shader {
    pub fn assemble(program: &Program, config: KernelConfig) -> Result<Self> {
        static KNOWN: LazyLock<Cache<SourceKey, Reflection>> = LazyLock::new(Cache::default);
        let (uniforms_as_storage, is_checked) =
            (config.uniforms_as_storage, program.bindings.is_checked);
        let preludes = preludes(program, config);
        let key = SourceKey { path: program.path, preludes, uniforms_as_storage, is_checked };
        let reflection = KNOWN
            .get_or_build(key, || reflect(&Source::of(program, config)?, uniforms_as_storage))?;

        let bind = |variable: &Variable| {
            let mut offered = program.bindings.buffers.iter();
            let (_, buffer) =
                offered.find(|(name, _)| *name == variable.name).ok_or_else(|| {
                    let (path, name) = (program.path, &variable.name);
                    Error::gpu(format!(
                        "{path}.wgsl uses the buffer `{name}`, which it is not offered"
                    ))
                })?;
            let element_bytes = buffer.element_bytes.or(Some(variable.element_bytes));
            Ok((variable.clone(), Buffer { element_bytes, ..buffer.clone() }))
        };
        let bindings = reflection.variables.iter().map(bind).collect::<Result<_>>()?;
        Ok(Self { path: program.label(), source: reflection.source, is_checked, bindings })
    }

    pub fn key(&self) -> ModuleKey {
        ModuleKey { source: self.source.clone(), is_checked: self.is_checked }
    }

    pub fn storage_buffers(&self) -> u32 {
        self.bindings
            .iter()
            .filter(|(variable, _)| variable.kind != BufferBindingType::Uniform)
            .count() as u32
    }

    /// Its buffers, each with its size.
    pub fn buffers(&self) -> impl Iterator<Item = Buffer> {
        self.bindings.iter().map(|(_, buffer)| buffer.clone())
    }

    /// The bytes that it moves for so many items: one element of each buffer per item, once to read
    /// it and once to write it. Further reads, as of an agent's neighbours, come from the cache.
    pub fn traffic(&self, items: u32) -> u64 {
        let moved = |(variable, buffer): &(Variable, Buffer)| {
            let passes =
                (variable.usage & (GlobalUse::READ | GlobalUse::WRITE)).bits().count_ones();
            let elements = buffer.length.min((f64::from(items) * f64::from(buffer.touches)) as u64);
            elements * u64::from(passes * buffer.element_bytes.unwrap_or(0))
        };
        self.bindings.iter().map(moved).sum()
    }
}

fn reflect(source: &Source, uniforms_as_storage: bool) -> Result<Reflection> {
    let text = &source.text;
    let parsed = naga::front::wgsl::parse_str(text);
    let mut module = parsed.map_err(|error| source.blame(error.location(text), error.message()))?;
    let mut unnumbered = Vec::new();
    for (handle, global) in module.global_variables.iter_mut() {
        let kind = match global.space {
            _ if global.binding.is_some() => continue,
            AddressSpace::Uniform if !uniforms_as_storage => BufferBindingType::Uniform,
            AddressSpace::Uniform => BufferBindingType::Storage { read_only: true },
            AddressSpace::Storage { access } => {
                BufferBindingType::Storage { read_only: !access.contains(StorageAccess::STORE) }
            }
            _ => continue,
        };
        global.binding = Some(ResourceBinding { group: 0, binding: unnumbered.len() as u32 });
        unnumbered.push((handle, kind));
    }
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
    let info = info.map_err(|error| {
        // The innermost cause and place say most.
        let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |e| e.source());
        let place = error.spans().last().map(|(span, _)| span.location(text));
        source.blame(place, causes.last().unwrap_or(&error))
    })?;

    let (mut variables, mut places) = (Vec::new(), Vec::new());
    for ((handle, kind), number) in unnumbered.into_iter().zip(0..) {
        let global = &module.global_variables[handle];
        let entry_points = 0..module.entry_points.len();
        let usage: GlobalUse =
            entry_points.map(|entry| info.get_entry_point(entry)[handle]).collect();
        let (element_bytes, is_array) = match &module.types[global.ty].inner {
            TypeInner::Array { size: ArraySize::Dynamic, stride, .. } => (*stride, true),
            whole => (whole.size(module.to_ctx()), false),
        };
        let is_uniform = global.space == AddressSpace::Uniform;
        let name = global.name.as_deref().unwrap_or_default().into();
        let variable = Variable { name, number, kind, element_bytes, is_array, is_uniform, usage };
        variables.extend((!usage.is_empty()).then_some(variable));
        places.push((module.global_variables.get_span(handle).location(text).offset, number));
    }
    let mut numbered = text.clone();
    places.sort_unstable();
    for (offset, number) in places.into_iter().rev() {
        numbered.insert_str(offset as usize, &format!("@group(0) @binding({number}) "));
    }
    if uniforms_as_storage {
        numbered = numbered.replace("var<uniform>", "var<storage>");
    }
    Ok(Reflection { source: numbered.into(), variables: variables.into() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::{Bindings, Footprint};

    fn assemble(bindings: &Bindings, path: &'static str) -> Result<Shader> {
        Shader::assemble(&bindings.program(path), KernelConfig::default())
    }

    #[test]
    fn sizes_and_traffic_come_from_the_shader_and_equal_labels_stay_apart() {
        let [from, to, idle] = [(); 3].map(|()| Buffer::scratch("same", 100));
        let bindings = Bindings::default().with("a", &from).with("b", &to).with("c", &idle).define(
            "var<storage> a: array<vec3f>; var < storage , read_write >
                 b: array<vec2f>;
             var<storage> c: array<u32>;
             @compute @workgroup_size(1) fn main() { b[0] += a[0].xy; }",
        );
        let shader = assemble(&bindings, "common/math").unwrap();
        let buffers = Buffer::merged(shader.buffers());
        assert_eq!((buffers.len(), Footprint::of(&buffers).total), (2, 1600 + 800));
        assert_eq!([10, 1000].map(|items| shader.traffic(items)), [320, 3200]);
    }

    #[test]
    fn an_error_names_the_file_and_line_that_someone_wrote() {
        let text = include_str!("../../wgsl/common/math.wgsl");
        let line = 1 + text.lines().position(|line| line.contains("const TAU")).unwrap();
        let clashing = Bindings::default().constant("TAU", 6.0).import("common/random");
        let error = assemble(&clashing, "common/claims").unwrap_err().to_string();
        assert!(error.starts_with(&format!("common/math.wgsl:{line}: redefinition")), "{error}");
        assert!(error.contains("\nconst TAU = "), "{error}");
    }
}
