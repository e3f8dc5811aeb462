//! The description of a GPU buffer.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::uniform;

/// A buffer that a kernel wants. Descriptions with one label are one buffer, as large as the
/// largest of them, which is how passes share scratch space.
#[derive(Clone, Debug)]
pub struct Buffer {
    pub label: Arc<str>,
    pub bytes: u64,
    pub(super) contents: Contents,
    /// WGSL that declares the buffer's type, where that is generated.
    pub(super) declaration: Arc<str>,
}

#[derive(Clone, Debug)]
pub(super) enum Contents {
    Zeroed,
    /// Written before it is read, so it may start as anything.
    Scratch,
    Given(Arc<[u8]>),
}

impl Buffer {
    fn new(label: &str, bytes: u64, contents: Contents) -> Self {
        // A binding holds at least one element, and uniforms come in units of 16 bytes.
        let bytes = bytes.max(1).next_multiple_of(16);
        Self { label: label.into(), bytes, contents, declaration: "".into() }
    }

    /// A buffer that starts as zeros.
    pub fn zeroed(label: &str, bytes: u64) -> Self {
        Self::new(label, bytes, Contents::Zeroed)
    }

    /// A buffer whose first contents do not matter.
    pub fn scratch(label: &str, bytes: u64) -> Self {
        Self::new(label, bytes, Contents::Scratch)
    }

    /// A uniform that holds `value`, whose WGSL struct `type_name` is generated from its fields.
    pub fn uniform(label: &str, type_name: &str, value: &impl Serialize) -> Self {
        let (declaration, bytes) = uniform::lay_out(type_name, value);
        Self::new(label, bytes.len() as u64, Contents::Given(bytes.into())).declaring(&declaration)
    }

    /// Adds WGSL to every shader that has this buffer in scope.
    pub fn declaring(self, declaration: &str) -> Self {
        Self { declaration: declaration.into(), ..self }
    }

    /// The buffers that a list of descriptions comes to.
    pub fn merged(buffers: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut by_label = BTreeMap::<Arc<str>, Self>::new();
        for buffer in buffers {
            let bytes = buffer.bytes;
            let merged = by_label.entry(buffer.label.clone()).or_insert(buffer);
            merged.bytes = merged.bytes.max(bytes);
        }
        by_label.into_values().collect()
    }
}

/// An amount of GPU memory, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub total: u64,
    /// The largest single buffer.
    pub largest: u64,
}

impl Footprint {
    pub fn of(buffers: &[Buffer]) -> Self {
        let sizes = buffers.iter().map(|buffer| buffer.bytes);
        Self { total: sizes.clone().sum(), largest: sizes.max().unwrap_or(0) }
    }

    pub fn fits(self, room: Self) -> bool {
        self.total <= room.total && self.largest <= room.largest
    }
}
