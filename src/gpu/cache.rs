//! Keeps what was slow to build, such as pipelines, for the next to ask.

use std::hash::Hash;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;

use crate::error::Result;

/// Enough for several worlds at once. A software driver takes about a megabyte for each pipeline.
const ENGINES: NonZeroUsize = NonZeroUsize::new(384).unwrap();
/// For shaders with a user's code, of which a search over rules makes new ones without end.
const USERS: NonZeroUsize = NonZeroUsize::new(64).unwrap();

pub trait Key: Hash + Eq {
    /// Whether it names something with a user's code.
    fn is_users(&self) -> bool;
}

/// Any world's sources may be a user's.
impl Key for (Vec<Arc<str>>, u64) {
    fn is_users(&self) -> bool {
        true
    }
}

/// It forgets the least recently used. Whoever holds one of those keeps it alive.
pub struct Cache<K, V> {
    engines: Mutex<LruCache<K, V>>,
    users: Mutex<LruCache<K, V>>,
}

impl<K: Key, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { engines: LruCache::new(ENGINES).into(), users: LruCache::new(USERS).into() }
    }
}

impl<K: Key, V: Clone> Cache<K, V> {
    fn entries(&self, key: &K) -> MutexGuard<'_, LruCache<K, V>> {
        let entries = if key.is_users() { &self.users } else { &self.engines };
        entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, key: &K) -> Option<V> {
        self.entries(key).get(key).cloned()
    }

    pub fn get_or_build(&self, key: K, build: impl FnOnce() -> Result<V>) -> Result<V> {
        if let Some(found) = self.get(&key) {
            return Ok(found);
        }
        // Unlocked, so that other threads compile meanwhile.
        let built = build()?;
        let mut entries = self.entries(&key);
        Ok(entries.get_or_insert(key, || built).clone())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    impl Key for (usize, bool) {
        fn is_users(&self) -> bool {
            self.1
        }
    }

    #[test]
    fn what_is_in_use_stays_and_the_rest_is_freed() {
        let (cache, counted) = (Cache::<(usize, bool), Arc<()>>::default(), Arc::new(()));
        let fresh =
            |key, is_users| cache.get_or_build((key, is_users), || Ok(Arc::new(()))).unwrap();
        let (in_use, idle) = (fresh(0, true), fresh(0, false));
        for key in 1..1000 {
            cache.get_or_build((key, true), || Ok(counted.clone())).unwrap();
            assert!(Arc::ptr_eq(&fresh(0, true), &in_use));
        }
        assert_eq!(Arc::strong_count(&counted), USERS.get());
        assert!(Arc::ptr_eq(&fresh(0, false), &idle));
    }
}
