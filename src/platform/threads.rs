//! What the core gains from threads where there are any. A browser has one.

use std::sync::atomic::{AtomicUsize, Ordering};

/// Maps `items` on all cores, and keeps their order. `None` if one of the other threads panicked.
pub fn map<T: Sync, U: Send>(items: &[T], map: impl Fn(&T) -> U + Sync) -> Option<Vec<U>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        turns.map_while(|index| Some((index, map(items.get(index)?)))).collect::<Vec<_>>()
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut mapped = std::thread::scope(|scope| {
        // This thread does the share of any that cannot be started.
        let helper = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (1..cores.min(items.len())).filter_map(helper).collect();
        helpers.into_iter().try_fold(work(), |mut mapped, helper| {
            mapped.extend(helper.join().ok()?);
            Some(mapped)
        })
    })?;
    mapped.sort_by_key(|(index, _)| *index);
    Some(mapped.into_iter().map(|(_, item)| item).collect())
}
