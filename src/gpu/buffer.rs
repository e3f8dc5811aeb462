//! Handles on GPU buffers. A handle only describes: each [`super::Memory`] allocates its own copy.

use std::collections::HashMap;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::Pod;

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(u64);

impl Id {
    fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Two sets of buffers that take turns: one is current and the other spare, until a kernel that
/// has filled the spare set swaps them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sets(Id);

impl Sets {
    pub fn new() -> Self {
        Self(Id::fresh())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Start {
    Zeroed,
    /// Written before it is read, so it may start as anything.
    Scratch,
    /// A uniform that never changes, of which each bind group makes its own copy.
    Constant,
}

/// A buffer that a kernel wants. Only a clone of a handle, or a view made from it, is the same
/// buffer. It is then as large as the largest of them.
#[derive(Clone, Debug)]
pub struct Buffer {
    /// No other buffer of its world has it, since a live change [pairs](Self::paired) them by it.
    pub label: Arc<str>,
    pub(super) id: Id,
    pub(super) start: Start,
    pub(super) sets: Option<Sets>,
    pub(super) is_spare: bool,
    pub(super) length: u64,
    /// Where this is not given, it is that of the type which the shader declares.
    pub(super) element_bytes: Option<u32>,
    pub(super) contents: Option<Arc<[u8]>>,
    /// WGSL that declares the buffer's type, where that is generated.
    pub(super) declaration: Arc<str>,
    /// The elements that a thread reads or writes, on average.
    pub(super) touches: f32,
    /// Whether the replicates of a batch all use one copy.
    pub(super) is_common: bool,
    /// The Rust value that `contents` was written from, for the test of layouts.
    #[cfg(test)]
    pub written_from: Option<String>,
}

impl Buffer {
    pub(super) fn new(label: &str, length: u64, start: Start) -> Self {
        Self {
            label: label.into(),
            id: Id::fresh(),
            start,
            sets: None,
            is_spare: false,
            length,
            element_bytes: None,
            contents: None,
            declaration: "".into(),
            touches: 1.0,
            is_common: false,
            #[cfg(test)]
            written_from: None,
        }
    }

    /// So many elements of the type that the shaders declare, which start as zeros.
    pub fn zeroed(label: &str, length: u32) -> Self {
        Self::new(label, length.into(), Start::Zeroed)
    }

    /// As [`Self::zeroed`], where the first contents do not matter.
    pub fn scratch(label: &str, length: u32) -> Self {
        Self::new(label, length.into(), Start::Scratch)
    }

    /// The arguments of so many indirect dispatches, for `engine/sizes.wgsl`.
    pub fn dispatch_args(label: &str, count: u32) -> Self {
        Self { element_bytes: Some(16), is_common: true, ..Self::zeroed(label, count) }
    }

    /// This buffer's memory as working space for `length` elements of another type.
    pub fn lent(&self, length: u32) -> Self {
        Self { length: length.into(), element_bytes: None, ..self.clone() }.declaring("")
    }

    /// The twin of this buffer in the spare one of its [`Sets`].
    pub fn spare(&self) -> Self {
        Self { is_spare: self.sets.is_some(), ..self.clone() }
    }

    /// The spare one of a current buffer, and the current one of a spare.
    pub(super) fn twin(&self) -> Self {
        Self { is_spare: !self.is_spare, ..self.clone() }
    }

    pub fn has_twin(&self) -> bool {
        self.sets.is_some()
    }

    /// A table that the host writes, like a uniform, and that shaders bind as storage.
    pub fn table(label: &str, words: &[u32]) -> Self {
        let (bytes, contents) = (4 * words.len() as u32, bytemuck::cast_slice(words).into());
        Self { element_bytes: Some(bytes), contents: Some(contents), ..Self::scratch(label, 1) }
    }

    /// A table that follows from a world's layout alone, so that nobody has to keep its handle.
    pub fn constant_table(label: &str, words: &[u32]) -> Self {
        Self { start: Start::Constant, ..Self::table(label, words) }
    }

    /// Adds WGSL to every shader that is offered this buffer.
    pub fn declaring(&self, declaration: &str) -> Self {
        Self { declaration: declaration.into(), ..self.clone() }
    }

    /// For a kernel whose threads seldom touch it, so that it does not count in the bytes moved.
    pub fn rarely_touched(&self) -> Self {
        self.touched(0.0)
    }

    /// For a kernel whose threads each touch so many elements.
    pub fn touched(&self, touches: f32) -> Self {
        Self { touches, ..self.clone() }
    }

    pub fn contents(&self) -> Option<&[u8]> {
        self.contents.as_deref()
    }

    /// A binding holds at least one element, and uniforms come in units of 16 bytes.
    pub fn bytes(&self) -> u64 {
        (self.length.max(1) * u64::from(self.element_bytes.unwrap_or(1))).next_multiple_of(16)
    }

    /// Each buffer once, as its largest view.
    pub fn merged(views: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let (mut merged, mut places) = (Vec::<Self>::new(), HashMap::new());
        for view in views.into_iter().filter(|view| view.start != Start::Constant) {
            let place = *places.entry(view.id).or_insert(merged.len());
            match merged.get_mut(place) {
                Some(known) if known.bytes() < view.bytes() => *known = view,
                Some(_) => {}
                None => merged.push(view),
            }
        }
        merged
    }

    /// Each of `old` with the one in `new` that has its label. Both are [merged](Self::merged).
    pub fn paired<'a>(old: &'a [Self], new: &'a [Self]) -> Result<Vec<(&'a Self, &'a Self)>> {
        let mut heirs = HashMap::new();
        if let Some(twice) = new.iter().find_map(|buffer| heirs.insert(&buffer.label, buffer)) {
            return Err(Error::gpu(format!("two buffers have the label `{}`", twice.label)));
        }
        Ok(old.iter().filter_map(|buffer| Some((buffer, heirs.remove(&buffer.label)?))).collect())
    }
}

/// A buffer of `T`s, which the CPU can read and write.
#[derive(Debug)]
pub struct Array<T>(Buffer, PhantomData<fn() -> T>);

impl<T: Pod> Array<T> {
    pub fn zeroed(label: &str, length: u32) -> Self {
        Self(Buffer::zeroed(label, length), PhantomData).in_rows_of(1)
    }

    pub fn scratch(label: &str, length: u32) -> Self {
        Self(Buffer::scratch(label, length), PhantomData).in_rows_of(1)
    }

    /// See [`Buffer::table`].
    pub fn table(label: &str, items: &[T]) -> Self {
        Self(Buffer::table(label, bytemuck::cast_slice(items)), PhantomData)
    }

    /// With `width` items to each element.
    pub fn in_rows_of(mut self, width: u32) -> Self {
        self.0.element_bytes = Some(width * size_of::<T>() as u32);
        self
    }

    /// The same buffer, with room for `length` elements.
    pub fn with_length(&self, length: u32) -> Self {
        Self(Buffer { length: length.into(), ..self.0.clone() }, PhantomData)
    }

    /// With a twin in the spare one of `sets`.
    pub fn alternating(mut self, sets: Option<Sets>) -> Self {
        self.0.sets = sets;
        self
    }
}

impl Array<u32> {
    /// For a buffer whose type only its shaders know.
    pub fn words_of(buffer: &Buffer) -> Self {
        Self(buffer.clone(), PhantomData)
    }
}

impl<T> Clone for Array<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T> Deref for Array<T> {
    type Target = Buffer;

    fn deref(&self) -> &Buffer {
        &self.0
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
        let with_twin = |buffer: &Buffer| buffer.bytes() << u32::from(buffer.sets.is_some());
        Self {
            total: buffers.iter().map(with_twin).sum(),
            largest: buffers.iter().map(Buffer::bytes).max().unwrap_or(0),
        }
    }

    pub fn fits(self, room: Self) -> bool {
        self.total <= room.total && self.largest <= room.largest
    }
}
