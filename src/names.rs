//! Names that are read at run time, in the places where the library has `&'static str`.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// Each distinct name is kept once, for as long as the process lives.
pub fn intern(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = names.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    names.insert(kept);
    kept
}
