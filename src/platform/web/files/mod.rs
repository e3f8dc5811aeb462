//! The files of a page, which are held in memory and in the browser's storage.
//!
//! Those under [`OWN_FOLDER`] are teem's own. Any other path is a file of the user's, in one flat
//! folder: to write it is to download it, and the page keeps a copy of what it can open again.

mod log;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use js_sys::{Array, Promise};
use wasm_bindgen::JsCast;
use web_time::{SystemTime, UNIX_EPOCH};

pub use self::log::Log;
use super::host::{self, Blob, Entry};
use crate::error::{Error, Result};
use crate::units::byte_size;

pub const OWN_FOLDER: &str = "/teem";
/// Past this, the oldest autosaves go. The drafts and the shelf share the browser's quota with them.
pub const MAX_AUTOSAVED_BYTES: Option<u64> = Some(1_000_000_000);
/// The copies of the user's files, past which the oldest go.
const MAX_COPIED_BYTES: u64 = 64_000_000;
/// A page addresses 4 GiB, and opening a file takes several times its size.
const MAX_OPENED_BYTES: u64 = 1_000_000_000;

struct File {
    blob: Blob,
    modified: SystemTime,
    /// An autosave or a user's file has none until it is fetched.
    bytes: Option<Arc<[u8]>>,
}

thread_local! {
    static FILES: RefCell<BTreeMap<PathBuf, File>> = const { RefCell::new(BTreeMap::new()) };
    /// The changes to teem's own files that the browser has yet to confirm.
    static UNSETTLED: RefCell<BTreeMap<PathBuf, Promise>> = const { RefCell::new(BTreeMap::new()) };
}

fn is_own(path: &Path) -> bool {
    path.starts_with(OWN_FOLDER)
}

fn rank(path: &Path) -> Option<usize> {
    let ending = path.extension()?;
    crate::platform::OPENED_ENDINGS.iter().position(|known| ending.eq_ignore_ascii_case(known))
}

fn is_read_on_demand(path: &Path) -> bool {
    is_own(path) && path.extension().is_some_and(|ending| ending == "teem")
}

/// A scenario may name a file with its folder, which a picker does not tell.
fn key_of(path: &Path) -> &Path {
    if is_own(path) { path } else { path.file_name().map_or(path, Path::new) }
}

fn find<T>(path: &Path, look: impl FnOnce(&File) -> T) -> Option<T> {
    FILES.with_borrow(|files| files.get(key_of(path)).map(look))
}

/// With no `file`, it is removed.
fn change(path: &Path, file: Option<File>) {
    let blob = file.as_ref().map(|file| file.blob.clone());
    let blob = blob.filter(|blob| is_own(path) || blob.size() as u64 <= MAX_COPIED_BYTES);
    let since = file.as_ref().and_then(|file| file.modified.duration_since(UNIX_EPOCH).ok());
    let stored =
        host::store(&path.to_string_lossy(), blob, since.unwrap_or_default().as_millis() as f64);
    if is_own(path) {
        UNSETTLED.with_borrow_mut(|unsettled| unsettled.insert(path.to_owned(), stored));
    }
    FILES.with_borrow_mut(|files| match file {
        Some(file) => files.insert(path.to_owned(), file),
        None => files.remove(path),
    });
}

/// Drops old copies, so that `bytes` more fit.
fn make_room(mut bytes: u64) {
    // So much is not stored, and takes no room.
    if bytes > MAX_COPIED_BYTES {
        return;
    }
    let mut copies = list(Path::new("")).unwrap_or_default();
    copies.sort_by_key(|(_, modified)| std::cmp::Reverse(*modified));
    for (path, _) in copies {
        bytes += length(&path).unwrap_or(0);
        if bytes > MAX_COPIED_BYTES {
            change(&path, None);
        }
    }
}

async fn read(blob: &Blob) -> io::Result<Arc<[u8]>> {
    if blob.size() as u64 > MAX_OPENED_BYTES {
        let most = byte_size(MAX_OPENED_BYTES);
        return Err(io::Error::other(format!("it is over the {most} that a page can open")));
    }
    Ok(host::bytes_of(blob).await.map_err(host::trouble)?.to_vec().into())
}

/// Takes in what the browser has stored. It fails where that stores nothing.
pub async fn restore() -> io::Result<()> {
    for entry in host::stored_files().await.map_err(host::trouble)? {
        let entry: Entry = entry.unchecked_into();
        let (path, blob) = (PathBuf::from(entry.path()), entry.blob());
        let is_needed = is_own(&path) && !is_read_on_demand(&path);
        let bytes = if is_needed { read(&blob).await.ok() } else { None };
        let modified = UNIX_EPOCH + Duration::from_millis(entry.modified() as u64);
        FILES.with_borrow_mut(|files| files.insert(path, File { blob, modified, bytes }));
    }
    Ok(())
}

/// Takes in files that were picked or dropped together, and returns the one to open.
pub fn receive(entries: Array) -> Option<PathBuf> {
    let entries: Vec<Entry> = entries.into_iter().map(JsCast::unchecked_into).collect();
    make_room(entries.iter().map(|entry| entry.blob().size() as u64).sum());
    let modified = SystemTime::now();
    for entry in &entries {
        let file = File { blob: entry.blob(), modified, bytes: None };
        change(entry.path().as_ref(), Some(file));
    }
    let paths = entries.iter().map(|entry| PathBuf::from(entry.path()));
    paths.min_by_key(|path| rank(path).unwrap_or(usize::MAX))
}

/// Makes a file ready to be opened, and those that came with it. A scenario can name no others, so
/// it never gets an older file that happens to have the name.
pub async fn fetch(path: &Path) -> Result<()> {
    let (came, names_files) =
        (find(path, |file| file.modified), rank(path).is_some_and(|it| it < 2));
    let mut unread = Vec::new();
    FILES.with_borrow_mut(|files| {
        let may_be_opened = |own: &Path| !is_own(own) || is_read_on_demand(own);
        for (own, file) in files.iter_mut().filter(|(own, _)| may_be_opened(own)) {
            if own == path || (!is_own(own) && Some(file.modified) == came) {
                unread.extend(file.bytes.is_none().then(|| (own.clone(), file.blob.clone())));
            } else if names_files && !is_own(path) || is_own(own) {
                file.bytes = None;
            }
        }
    });
    for (name, blob) in unread {
        let bytes = match read(&blob).await {
            Err(cause) if name == path => return Err(Error::file(path)(cause)),
            bytes => bytes.ok(),
        };
        FILES.with_borrow_mut(|files| files.get_mut(&name).map(|file| file.bytes = bytes));
    }
    Ok(())
}

/// Ends when the last change to one of teem's own files would outlast the page.
pub async fn settle(path: &Path) -> Result<()> {
    let Some(stored) = UNSETTLED.with_borrow_mut(|all| all.remove(path)) else { return Ok(()) };
    let stored = wasm_bindgen_futures::JsFuture::from(stored).await;
    stored.map(drop).map_err(|thrown| {
        FILES.with_borrow_mut(|files| files.remove(path));
        Error::file(path)(host::trouble(thrown))
    })
}

pub fn open(path: &Path) -> io::Result<Cursor<Arc<[u8]>>> {
    let missing = "the page does not have it; pick or drop it together with the file that names it";
    let bytes = find(path, |file| file.bytes.clone()).flatten();
    bytes.map(Cursor::new).ok_or_else(|| io::Error::new(ErrorKind::NotFound, missing))
}

/// A page has no stdin.
pub fn stdin() -> io::Empty {
    io::empty()
}

pub fn length(path: &Path) -> Option<u64> {
    find(path, |file| file.blob.size() as u64)
}

pub fn exists(path: &Path) -> bool {
    length(path).is_some()
}

pub fn is_folder(_: &Path) -> bool {
    false
}

pub fn is_stdout(_: &Path) -> bool {
    false
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    key_of(one) == key_of(other)
}

pub fn absolute(path: &Path) -> PathBuf {
    key_of(path).to_owned()
}

pub fn real_path(_: &Path) -> Option<PathBuf> {
    None
}

pub fn describe_folder(_: &Path) -> String {
    "your downloads".to_owned()
}

/// The files under `folder` at any depth, each with the time of its last change.
pub fn list(folder: &Path) -> io::Result<Vec<(PathBuf, SystemTime)>> {
    FILES.with_borrow(|files| {
        let is_within = |path: &Path| path.starts_with(folder) && is_own(path) == is_own(folder);
        let within = files.iter().filter(|(path, _)| is_within(path));
        Ok(within.map(|(path, file)| (path.clone(), file.modified)).collect())
    })
}

pub fn check_outputs<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    match paths.into_iter().find(|path| path.file_name().is_none() || is_own(path)) {
        Some(path) => Err(Error::input(format!("{} is no name for a download", path.display()))),
        None => Ok(()),
    }
}

pub fn create_folder(_: &Path) -> Result<()> {
    Ok(())
}

pub(super) fn put(path: &Path, bytes: Vec<u8>) {
    let (blob, modified) = (host::blob_of(&bytes), SystemTime::now());
    let bytes = (!is_read_on_demand(path)).then_some(bytes);
    if is_own(path) {
        return change(path, Some(File { blob, modified, bytes: bytes.map(Arc::from) }));
    }
    // A download has no folder, so its name tells which it is of.
    let parts = path.iter().map(|part| part.to_string_lossy());
    let name = parts.filter(|part| !["/", ".", ".."].contains(&&**part)).collect::<Vec<_>>();
    let name = name.join("-");
    host::download(&name, &blob);
    if rank(path).is_some() && blob.size() as u64 <= MAX_COPIED_BYTES {
        make_room(blob.size() as u64);
        change(name.as_ref(), Some(File { blob, modified, bytes: bytes.map(Arc::from) }));
    }
}

pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut bytes = Vec::new();
    write(&mut bytes).map(|()| put(path, bytes)).map_err(Error::file(path))
}

pub fn write_first(path: &Path, text: &str) -> Result<()> {
    if exists(path) { Ok(()) } else { write_whole(path, |out| out.write_all(text.as_bytes())) }
}

pub fn remove(path: &Path) -> Result<()> {
    change(key_of(path), None);
    Ok(())
}

/// Nobody can reach into the browser's storage, so the user gets it as a download.
pub fn set_aside(path: &Path, place: &Path) -> Result<PathBuf> {
    let name = PathBuf::from(path.file_name().unwrap_or_default());
    if let Some((blob, modified)) = find(path, |file| (file.blob.clone(), file.modified)) {
        host::download(&name.to_string_lossy(), &blob);
        change(place, Some(File { blob, modified, bytes: None }));
        change(path, None);
    }
    Ok(name)
}
