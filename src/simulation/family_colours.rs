//! Gives each family a colour that stands apart from those of the living, and is near its parent's.
//!
//! A family keeps its colour, unless it rises among the largest and looks like one of them.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::engine::ancestry::{Family, Tint};

/// So many of the largest families are always told apart.
const LARGEST: usize = 10;
/// In Oklab, where about 0.02 can just be seen: the least distance between those, and one that is
/// enough for anyone.
const APART: f32 = 0.09;
const AMPLE: f32 = 0.17;
/// A small family counts as this much further away than it is.
const SLACK: f32 = 0.05;
/// The distance that a family would give up, to be half the wheel nearer to the hue that it wants.
const PULL: f32 = 0.14;

struct Living {
    id: u64,
    /// The first family of its line.
    root: u64,
    lab: Option<Vec3>,
}

/// For `living[own]`, in a list with the largest first.
fn best_tint(living: &[Living], own: usize, wanted: Tint, pull: f32) -> Tint {
    let score = |tint: Tint| {
        let (lab, mut room, mut is_alike) = (tint.lab(), AMPLE, false);
        for (rank, other) in living.iter().enumerate().filter(|(rank, _)| *rank != own) {
            let Some(gap) = other.lab.map(|theirs| theirs - lab) else { continue };
            is_alike |= rank.max(own) < LARGEST && gap.length() < APART;
            // Shades of one hue look related, so strangers need another hue.
            let lightness = if other.root == living[own].root { 1.0 } else { 0.3 };
            let slack = if rank < LARGEST { 0.0 } else { SLACK };
            room = room.min((gap * Vec3::new(lightness, 1.0, 1.0)).length() + slack);
        }
        room - 2.0 * pull * tint.turns_from(wanted) - f32::from(is_alike)
    };
    let scored = Tint::all().map(|tint| (score(tint), tint));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(wanted, |(_, tint)| tint)
}

/// Colours the `new` ones among the `known` families, of which those of the `census` live. With
/// `may_change`, it also parts the largest where they look alike.
pub fn assign(known: &mut BTreeMap<u64, Family>, census: &[Family], new: &[u64], may_change: bool) {
    if new.is_empty() && !may_change {
        return;
    }
    let mut by_size: Vec<_> = census.iter().filter_map(|family| known.get(&family.id)).collect();
    by_size.sort_by_key(|family| (std::cmp::Reverse(family.population), family.id));
    let entry = |family: &Family| {
        let line = std::iter::successors(Some(family), |it| known.get(&it.parent?));
        let lab = (!new.contains(&family.id)).then(|| Tint(family.hue).lab());
        Living { id: family.id, root: line.last().unwrap_or(family).id, lab }
    };
    let mut living: Vec<_> = by_size.into_iter().map(entry).collect();
    for own in 0..living.len() {
        let Some(family) = known.get(&living[own].id) else { continue };
        let is_like_a_larger = |lab: Vec3| {
            living[..own].iter().filter_map(|it| it.lab).any(|it| it.distance(lab) < APART)
        };
        let (wanted, pull) = match (living[own].lab, family.parent.and_then(|id| known.get(&id))) {
            (None, Some(parent)) => (parent.hue, PULL),
            (None, None) => (family.hue, 0.1 * PULL),
            (Some(lab), _) if may_change && own < LARGEST && is_like_a_larger(lab) => {
                (family.hue, PULL)
            }
            _ => continue,
        };
        let tint = best_tint(&living, own, Tint(wanted), pull);
        living[own].lab = Some(tint.lab());
        known.entry(living[own].id).and_modify(|family| family.hue = tint.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::hash::threefry;

    #[test]
    fn the_largest_stay_apart_and_children_are_nearer_in_hue_than_strangers() {
        let (mut known, mut gaps, mut changes) = (BTreeMap::<u64, Family>::new(), Vec::new(), 0);
        // Three founders, and then a child of an earlier family at each survey. The last 25 live.
        for id in 0..200u64 {
            let parent = (id >= 3).then(|| id - 1 - threefry(1, id) % 3);
            let (founded, hue, label, population, genes) = (id, 0, 0, 0, Vec::new());
            known.insert(id, Family { id, parent, founded, hue, label, population, genes });
            for family in known.values_mut() {
                family.population = (threefry(id / 10, family.id) % 1000) as u32;
            }
            let mut census: Vec<_> = known.values().rev().take(25).cloned().collect();
            assign(&mut known, &census, &[id], true);
            let tint = |id: u64| Tint(known[&id].hue);
            changes += census[1..].iter().filter(|it| it.hue != tint(it.id).0).count();
            gaps.extend(parent.map(|parent| tint(id).turns_from(tint(parent))));
            census.sort_by_key(|family| (std::cmp::Reverse(family.population), family.id));
            let largest: Vec<_> = census.iter().take(LARGEST).map(|it| tint(it.id).lab()).collect();
            for (rank, own) in largest.iter().enumerate() {
                assert!(largest[..rank].iter().all(|it| it.distance(*own) >= APART), "at {id}");
            }
        }
        // Between strangers it is a quarter of a turn.
        let mean = gaps.iter().sum::<f32>() / gaps.len() as f32;
        assert!(mean < 0.11 && changes < 150, "{mean} of a turn, {changes} changes");
    }
}
