//! The GPUs that a process's simulations share, and with them the compiled shaders.

use std::collections::HashMap;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::error::{Error, Result};
use crate::gpu::{Gpu, GpuOptions};
use crate::units::parse_bytes;

/// The adapter, the backend and the memory, as the command line takes them.
pub type GpuChoice = (Option<String>, Option<String>, Option<String>);

/// The process that opened a GPU, or 0.
static OWNER: AtomicU32 = AtomicU32::new(0);

/// Fails in a fork of a process that had opened a GPU. The driver's threads are not copied, so any
/// call to it may wait for ever.
pub fn check_process() -> Result<()> {
    if [0, std::process::id()].contains(&OWNER.load(Ordering::Relaxed)) {
        return Ok(());
    }
    Err(Error::gpu(
        "this process is a fork of one that had opened a GPU, which does not survive a fork; start \
         workers with `spawn`, as in multiprocessing.get_context(\"spawn\").Pool()",
    ))
}

pub fn shared((adapter, backend, memory): &GpuChoice) -> Result<Gpu> {
    static OPEN: LazyLock<Mutex<HashMap<[Option<String>; 2], Gpu>>> = LazyLock::new(Mutex::default);
    let memory = memory.as_deref().map(parse_bytes).transpose().map_err(|e| e.at("gpu_memory"))?;
    // Before the lock, which another thread may have held at the fork.
    check_process()?;
    OWNER.store(std::process::id(), Ordering::Relaxed);
    let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
    let key = [adapter.clone(), backend.clone()];
    let mut gpu = match open.get(&key).filter(|gpu| gpu.check().is_ok()) {
        Some(gpu) => gpu.clone(),
        None => {
            let [adapter, backend] = key.clone();
            let gpu = Gpu::new(&GpuOptions { adapter, backend, ..GpuOptions::as_tuned() })?;
            open.insert(key, gpu.clone());
            gpu
        }
    };
    gpu.room.total = memory.unwrap_or(gpu.room.total);
    Ok(gpu)
}

/// Holds something that has buffers on a GPU. Only [`Self::live`] may lead to the driver.
pub struct ForkSafe<T>(ManuallyDrop<T>);

impl<T> ForkSafe<T> {
    pub fn new(value: T) -> Self {
        Self(ManuallyDrop::new(value))
    }

    pub fn live(&mut self) -> Result<&mut T> {
        check_process().map(|()| &mut *self.0)
    }
}

impl<T> Deref for ForkSafe<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Drop for ForkSafe<T> {
    fn drop(&mut self) {
        // To free a buffer is also a call to the driver.
        if check_process().is_ok() {
            // SAFETY: nothing uses the value after this.
            unsafe { ManuallyDrop::drop(&mut self.0) }
        }
    }
}
