//! Tells other processes that an output is taken.
//!
//! The lock is on a hidden file beside the output. One on the output itself would be lost when
//! that is replaced, and on Windows would keep readers out. The system releases a lock when its
//! process dies, so a file that is left behind stops nobody.

use std::ffi::OsString;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use super::paths::destination;
use crate::error::Error;

/// A process that is letting go holds the lock for a moment, so one refusal proves nothing.
const ATTEMPTS: u32 = 10;
const PAUSE: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub enum Access {
    Exclusive,
    Shared,
}

/// Holds nothing on a file system without locks, where the work must still go on.
pub struct Lock(Option<(PathBuf, Handle)>);

pub fn in_use(path: &Path) -> Error {
    Error::input(format!(
        "cannot write {}: it is in use by another run; wait for that, or choose another name",
        path.display()
    ))
}

impl Lock {
    /// `None` if another process has it.
    pub fn take(output: &Path, access: Access) -> Option<Self> {
        let output = destination(output);
        let mut name = OsString::from(".teem-");
        name.extend([output.file_name().unwrap_or_default(), ".lock".as_ref()]);
        let path = output.with_file_name(name);
        for _ in 0..ATTEMPTS {
            let file =
                File::options().read(true).write(true).create(true).truncate(false).open(&path);
            let Ok(handle) = file.and_then(Handle::from_file) else { return Some(Self(None)) };
            let locked = match access {
                Access::Exclusive => handle.as_file().try_lock(),
                Access::Shared => handle.as_file().try_lock_shared(),
            };
            match locked {
                Ok(()) if is_still_at(&handle, &path) => return Some(Self(Some((path, handle)))),
                Ok(()) | Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
                Err(TryLockError::Error(_)) => {
                    std::fs::remove_file(path).ok();
                    return Some(Self(None));
                }
            }
        }
        None
    }
}

/// The last holder may have removed the file since it was opened.
fn is_still_at(handle: &Handle, path: &Path) -> bool {
    Handle::from_path(path).is_ok_and(|found| found == *handle)
}

impl Drop for Lock {
    fn drop(&mut self) {
        let Some((path, handle)) = &self.0 else { return };
        let is_last = handle.as_file().unlock().is_ok() && handle.as_file().try_lock().is_ok();
        if is_last && is_still_at(handle, path) {
            std::fs::remove_file(path).ok();
        }
    }
}
