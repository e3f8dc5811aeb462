//! Rations the sets that hold timestamps.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock};

/// How many more query sets may be made.
#[derive(Clone, Debug)]
pub struct QuerySets(Arc<AtomicU32>);

impl QuerySets {
    pub fn new(count: u32) -> Self {
        Self(Arc::new(count.into()))
    }

    /// Metal gives a process 32 and loses the device at the next. Some are held back, because one
    /// that is dropped lives on until the GPU has finished with it.
    pub fn of(backend: wgpu::Backend) -> Self {
        static METAL: LazyLock<QuerySets> = LazyLock::new(|| QuerySets::new(24));
        if backend == wgpu::Backend::Metal { METAL.clone() } else { Self::new(u32::MAX) }
    }

    pub fn take(&self) -> Option<Permit> {
        let one_less = |left: u32| left.checked_sub(1);
        let taken = self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_less);
        taken.ok().map(|_| Permit(self.clone()))
    }
}

pub struct Permit(QuerySets);

impl Drop for Permit {
    fn drop(&mut self) {
        self.0.0.fetch_add(1, Ordering::Relaxed);
    }
}
