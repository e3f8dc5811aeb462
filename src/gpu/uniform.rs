//! The engine's uniforms: Rust structs that encase writes. Each has a WGSL twin of the same name,
//! and a test holds the two layouts against each other.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::Deref;

use encase::internal::WriteInto;
use encase::{ShaderType, UniformBuffer};

use super::buffer::{Buffer, Start};

/// A handle on a uniform, with a value for it.
#[derive(Clone, Debug)]
pub struct Uniform<T>(Buffer, PhantomData<fn() -> T>);

impl<T: ShaderType + WriteInto + Debug> Uniform<T> {
    /// One that [`super::Memory::update`] can change.
    pub fn new(label: &str, value: &T) -> Self {
        Self(Buffer::new(label, 1, Start::Scratch), PhantomData).holding(value)
    }

    /// The same with one value for all the replicates of a batch.
    pub fn common(label: &str, value: &T) -> Self {
        Self(Buffer { is_common: true, ..Self::new(label, value).0 }, PhantomData)
    }

    /// One that follows from a world's layout alone, so that nobody has to keep its handle.
    pub fn constant(label: &str, value: &T) -> Self {
        Self(Buffer::new(label, 1, Start::Constant), PhantomData).holding(value)
    }

    /// The same uniform with another value.
    pub fn holding(&self, value: &T) -> Self {
        let mut bytes = UniformBuffer::new(Vec::<u8>::new());
        bytes.write(value).expect("a vector grows to fit");
        let bytes = bytes.into_inner();
        let buffer = Buffer {
            element_bytes: Some(bytes.len() as u32),
            contents: Some(bytes.into()),
            #[cfg(test)]
            written_from: Some(format!("{value:?}")),
            ..self.0.clone()
        };
        Self(buffer, PhantomData)
    }
}

impl<T> Deref for Uniform<T> {
    type Target = Buffer;

    fn deref(&self) -> &Buffer {
        &self.0
    }
}
