//! What a path leads to.

use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn exists(path: &Path) -> bool {
    path.exists()
}

pub fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// That of a file which exists, after all links.
pub fn real_path(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()
}

/// As the user would look for it.
pub fn describe_folder(folder: &Path) -> String {
    absolute(&folder.join(".")).display().to_string()
}

pub fn is_stdout(path: &Path) -> bool {
    path == "-" || path == "/dev/stdout"
}

/// A pipe or a device, which must be written in place and cannot be read back.
pub fn is_stream(path: &Path) -> bool {
    is_stdout(path) || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Where a write to `path` lands, after all links. The file need not exist yet.
pub fn destination(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    let end = chain.take(MAX_LINKS).last().unwrap_or_default();
    let in_full = || Some(folder_of(&end).canonicalize().ok()?.join(end.file_name()?));
    in_full().unwrap_or(end)
}

/// Whether two names reach one file, or will once it is written.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    // Only regular files are opened, since opening a pipe waits for its other end.
    if a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false) {
        return true;
    }
    let [a, b] = [a, b].map(|path| destination(path).into_os_string());
    if cfg!(any(windows, target_os = "macos")) { a.eq_ignore_ascii_case(b) } else { a == b }
}
