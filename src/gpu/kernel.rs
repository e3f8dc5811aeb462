//! The description of a compute dispatch: a shader file, the names it may use, and its extent.

use super::{Buffer, Shader};
use crate::error::Result;

/// How kernels are fitted to a device. No choice here changes a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    pub workgroup_size: u32,
    /// Workgroups per row. A dispatch holds at most 65,535 in one dimension, so counts fold into 2D.
    pub fold_width: u32,
    /// For a driver that cannot be trusted with uniforms: see [`super::Adapter::mishandles_uniforms`].
    pub uniforms_as_storage: bool,
}

impl Default for Launch {
    fn default() -> Self {
        Self {
            workgroup_size: super::Tuning::default().workgroup_size,
            fold_width: 16_384,
            uniforms_as_storage: false,
        }
    }
}

impl Launch {
    /// The twin of `fold` in `common/launch.wgsl`.
    pub fn fold(self, groups: u32) -> [u32; 3] {
        [groups.min(self.fold_width), groups.div_ceil(self.fold_width), 1]
    }

    /// The workgroups for a thread per item.
    pub fn cover(self, items: u32) -> [u32; 3] {
        self.fold(items.div_ceil(self.workgroup_size))
    }
}

/// The buffers that shaders may bind, by the name of the WGSL variable.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub(super) buffers: Vec<(String, Buffer)>,
    pub(super) snippets: Vec<String>,
}

impl Scope {
    /// Offers `buffer` as `name`, in place of any other of that name.
    pub fn with(mut self, name: &str, buffer: Buffer) -> Self {
        self.buffers.retain(|(other, _)| other != name);
        self.buffers.push((name.to_owned(), buffer));
        self
    }

    /// Offers everything in `other` too.
    pub fn and(self, other: Self) -> Self {
        let mut scope = other.buffers.into_iter().fold(self, |s, (name, b)| s.with(&name, b));
        scope.snippets.extend(other.snippets);
        scope
    }

    /// Adds generated WGSL.
    pub fn define(mut self, snippet: impl Into<String>) -> Self {
        self.snippets.push(snippet.into());
        self
    }

    /// Declares `PREFIX_NAME` for each name, numbered from `first`.
    pub fn constants(self, prefix: &str, names: &[&str], first: u32) -> Self {
        let constant = |(name, value): (&&str, u32)| {
            format!("const {prefix}_{} = {value}u;\n", name.to_uppercase())
        };
        self.define(names.iter().zip(first..).map(constant).collect::<String>())
    }

    /// Declares `name` as an array of colours.
    pub fn colours(self, name: &str, colours: &[[f32; 3]]) -> Self {
        let rows = colours.iter().map(|[r, g, b]| format!("vec3f({r:?}, {g:?}, {b:?})"));
        self.define(format!("const {name} = array({});", rows.collect::<Vec<_>>().join(", ")))
    }

    /// The kernel in `wgsl/<path>.wgsl`.
    pub fn kernel(&self, path: &'static str, extent: Extent) -> Kernel {
        Kernel { path, scope: self.clone(), extent, one_slice: Vec::new() }
    }
}

/// How many threads a kernel runs.
#[derive(Clone, Debug)]
pub enum Extent {
    /// A thread per item.
    Items(u32),
    /// This many workgroups, of whatever size the shader declares.
    Groups(u32),
    /// As the GPU wrote at this byte offset.
    Indirect(Buffer, u64),
}

#[derive(Clone, Debug)]
pub struct Kernel {
    pub path: &'static str,
    pub scope: Scope,
    pub extent: Extent,
    /// If its work may be spread over several submits, the kernels that do one slice in its place.
    pub one_slice: Vec<Kernel>,
}

impl Kernel {
    /// This kernel, and those that may run in its place.
    pub fn variants(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.one_slice)
    }

    pub fn shader(&self, launch: Launch) -> Result<Shader> {
        Shader::assemble(self.path, &self.scope, launch)
    }
}
