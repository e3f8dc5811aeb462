//! The description of a compute dispatch: a shader file, the names it may use, and its size.

use std::sync::Arc;

use super::{Buffer, Sets};

/// Which code runs where a card and a CPU want different code. The two may round differently, so
/// the adapter's kind decides, and never a timing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ShaderVariant {
    #[default]
    Gpu,
    Cpu,
}

impl ShaderVariant {
    pub const NAMED: [(&str, Self); 2] = [("gpu", Self::Gpu), ("cpu", Self::Cpu)];
}

/// How kernels are fitted to a device. No choice here changes a result, but for the variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KernelConfig {
    pub workgroup_size: u32,
    /// Workgroups per row. A dispatch holds at most 65,535 in one dimension, so counts fold into 2D.
    pub fold_width: u32,
    /// For a driver that cannot be trusted with uniforms: see [`super::Adapter::mishandles_uniforms`].
    pub uniforms_as_storage: bool,
    /// How many one shader may bind, besides its uniforms.
    pub storage_buffers: u32,
    /// The bytes that one of those may have.
    pub largest_buffer: u64,
    pub shader_variant: ShaderVariant,
}

impl Default for KernelConfig {
    fn default() -> Self {
        Self {
            workgroup_size: super::Tuning::default().workgroup_size,
            fold_width: 16_384,
            uniforms_as_storage: false,
            storage_buffers: super::MIN_STORAGE_BUFFERS,
            largest_buffer: wgpu::Limits::defaults().max_storage_buffer_binding_size,
            shader_variant: ShaderVariant::default(),
        }
    }
}

impl KernelConfig {
    /// The workgroups for `items`, then the items. The twin of `fold` in `common/dispatch.wgsl`.
    pub fn fold(self, groups: u32, items: u32) -> [u32; 4] {
        [groups.min(self.fold_width), groups.div_ceil(self.fold_width), 1, items]
    }

    /// The same for a thread per item.
    pub fn cover(self, items: u32) -> [u32; 4] {
        self.fold(items.div_ceil(self.workgroup_size), items)
    }
}

/// What a shader may use: buffers by the name of the WGSL variable, and generated code.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    pub(super) buffers: Vec<(Arc<str>, Buffer)>,
    /// WGSL that goes before the shader's own file.
    pub(super) preludes: Vec<Arc<str>>,
    subject: Option<Arc<str>>,
    /// The world whose file its shaders hold code of.
    world: Option<Arc<str>>,
    pub(super) is_checked: bool,
}

/// A value that WGSL can hold as a constant.
pub trait Literal {
    fn wgsl(&self) -> String;
}

impl Literal for u32 {
    fn wgsl(&self) -> String {
        format!("{self}u")
    }
}

impl Literal for f32 {
    fn wgsl(&self) -> String {
        format!("{self:?}")
    }
}

impl Literal for bool {
    fn wgsl(&self) -> String {
        self.to_string()
    }
}

impl Bindings {
    /// Names whom the engine's kernels work on, to tell their times apart.
    pub fn about(subject: &str) -> Self {
        Self { subject: Some(subject.into()), ..Self::default() }
    }

    /// For shaders with code from a world's file. Unless it is our own, they keep wgpu's checks.
    pub fn for_world_file(world: &str, is_checked: bool) -> Self {
        Self { world: Some(world.into()), is_checked, ..Self::default() }
    }

    /// Offers `buffer` as `name`, in place of any other of that name.
    pub fn with(mut self, name: &str, buffer: &Buffer) -> Self {
        self.buffers.retain(|(other, _)| **other != *name);
        self.buffers.push((name.into(), buffer.clone()));
        self
    }

    /// Offers everything in `other` too.
    pub fn and(mut self, other: Self) -> Self {
        self.buffers.retain(|(name, _)| other.buffers.iter().all(|(theirs, _)| theirs != name));
        self.buffers.extend(other.buffers);
        self.preludes.extend(other.preludes);
        self.is_checked |= other.is_checked;
        Self { subject: other.subject.or(self.subject), world: other.world.or(self.world), ..self }
    }

    /// Adds generated WGSL.
    pub fn define(mut self, wgsl: impl Into<Arc<str>>) -> Self {
        self.preludes.push(wgsl.into());
        self
    }

    pub fn import(self, path: &str) -> Self {
        self.define(format!("#import {path}"))
    }

    pub fn constant(self, name: &str, value: impl Literal) -> Self {
        self.define(format!("const {name} = {};", value.wgsl()))
    }

    /// Declares `PREFIX_NAME` for each name, numbered from `first`.
    pub fn constants(self, prefix: &str, names: &[&str], first: u32) -> Self {
        names.iter().zip(first..).fold(self, |bindings, (name, value)| {
            bindings.constant(&format!("{prefix}_{}", name.to_uppercase()), value)
        })
    }

    /// Declares `name` as an array of colours.
    pub fn colours(self, name: &str, colours: &[[f32; 3]]) -> Self {
        let rows = colours.iter().map(|[r, g, b]| format!("vec3f({r:?}, {g:?}, {b:?})"));
        self.define(format!("const {name} = array({});", rows.collect::<Vec<_>>().join(", ")))
    }

    /// The shader in `wgsl/<path>.wgsl`.
    pub fn program(&self, path: &'static str) -> Program {
        Program { path, bindings: self.clone() }
    }

    pub fn kernel(&self, path: &'static str, size: DispatchSize) -> Kernel {
        let (one_slice, swaps) = Default::default();
        Kernel { program: self.program(path), size, one_slice, swaps, moment: None }
    }
}

/// A shader file and what it may use, before the two are assembled into a [`super::Shader`].
#[derive(Clone, Debug)]
pub struct Program {
    pub path: &'static str,
    pub bindings: Bindings,
}

impl Program {
    /// Every buffer that it is offered, whether or not the shader uses it.
    pub fn offered(&self) -> impl Iterator<Item = &Buffer> {
        self.bindings.buffers.iter().map(|(_, buffer)| buffer)
    }

    /// Whether the two assemble to the same source, and bind buffers of the same labels.
    pub fn is_like(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|program| {
            let buffers = program.bindings.buffers.iter();
            buffers.map(|(name, buffer)| (name, &buffer.label, &buffer.declaration))
        });
        (self.path, &self.bindings.preludes) == (other.path, &other.bindings.preludes)
            && self.bindings.is_checked == other.bindings.is_checked
            && ours.eq(theirs)
    }

    /// As debuggers show it. The templates of world files go by their world.
    pub fn label(&self) -> String {
        match self.bindings.world.as_ref().zip(self.path.strip_prefix("world_file/")) {
            Some((world, template)) => format!("worlds/{world}/{template}"),
            None => self.path.to_owned(),
        }
    }

    /// As timings show it.
    pub fn name(&self) -> String {
        let file = self.path.rsplit('/').next().unwrap_or(self.path);
        match self.bindings.subject.as_ref().filter(|_| !self.label().starts_with("worlds/")) {
            Some(subject) => format!("{file} ({subject})"),
            None => file.to_owned(),
        }
    }
}

/// How many threads a kernel runs.
#[derive(Clone, Debug)]
pub enum DispatchSize {
    /// A thread per item.
    Items(u32),
    /// So many workgroups, of whatever size the shader declares, which share the items.
    Groups { groups: u32, items: u32 },
    /// As the GPU wrote in this element of an array of [`KernelConfig::fold`]'s results.
    Indirect(Buffer, u32),
}

impl DispatchSize {
    pub const ONE_GROUP: Self = Self::Groups { groups: 1, items: 1 };

    /// Makes it cover `other` too, which is the size of the same kernel in another replicate.
    pub fn widen(&mut self, other: &Self) {
        match (self, other) {
            (Self::Items(own), Self::Items(items)) => *own = *items.max(own),
            (Self::Groups { groups: own, items: own_items }, Self::Groups { groups, items }) => {
                (*own, *own_items) = (*groups.max(own), *items.max(own_items));
            }
            _ => {}
        }
    }
}

#[derive(Clone, Debug)]
pub struct Kernel {
    pub program: Program,
    pub size: DispatchSize,
    /// If its work may be spread over several submits, the kernels that do one slice in its place.
    pub one_slice: Vec<Kernel>,
    /// The sets that change places after it.
    pub swaps: Vec<Sets>,
    /// What has happened to the agents when it is done.
    pub moment: Option<Moment>,
}

/// A point in a step, or in a tool's work, at which [`super::Watcher`]s run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// The agents without parents have been made.
    Arrived,
    /// The fates are as a cull has left them, and are not yet listed.
    Culled,
    /// The dead and the litters are listed, and everyone still lies where they did.
    Listed,
    /// The children have been made, and the holes are not yet closed.
    Born,
    /// There is room for the step's new links, which are not yet made.
    Linking,
    /// The step is complete.
    Stepped,
}

impl Kernel {
    pub fn then_swap(mut self, sets: impl IntoIterator<Item = Sets>) -> Self {
        self.swaps.extend(sets);
        self
    }

    /// Its program, and those that may run in its place.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        std::iter::once(self).chain(&self.one_slice).map(|kernel| &kernel.program)
    }
}
