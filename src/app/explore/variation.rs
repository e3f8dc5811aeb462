//! Scenarios that stray from a parent by chance.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use serde_json::Value;

use crate::engine::hash::threefry;
use crate::scenario::{Kind, Parameter, Scenario};
use crate::units::significant;

/// In a world with many parameters, about so many change at once, so that a look has a cause.
const USUAL_CHANGES: f64 = 6.0;

/// Whether it is a number, or a list of them.
pub fn can_vary(parameter: &Parameter) -> bool {
    let is_number =
        matches!(parameter.kind, Kind::Float { .. } | Kind::Integer { .. } | Kind::Array(..));
    is_number && !parameter.key.starts_with("neighbours.")
}

/// The keys that vary unless the user chooses others. What needs a restart is mostly a size.
pub fn usual_keys(scenario: &Scenario) -> BTreeSet<String> {
    let numbers = scenario.declaration.parameters.iter().filter(|it| can_vary(it));
    let is_share = |it: &Parameter| it.kind == Kind::Float { min: 0.0, max: 1.0 };
    numbers.filter(|it| !it.restart || is_share(it)).map(|it| it.key.clone()).collect()
}

/// From 0 to 1, without either.
fn uniform(bits: u64) -> f64 {
    ((bits >> 12) as f64 + 0.5) / (1u64 << 52) as f64
}

fn normal(bits: u64) -> f64 {
    (-2.0 * uniform(threefry(bits, 0)).ln()).sqrt() * (TAU * uniform(threefry(bits, 1))).cos()
}

/// An amount changes by a factor, since its range is often far wider than its useful values. What
/// can have either sign changes by a share of its range.
fn strayed_number(value: f64, [min, max]: [f64; 2], by: f64) -> f64 {
    let moved = match value {
        _ if min < 0.0 => value + 0.4 * by * (max - min),
        0.0 => 0.05 * by.abs() * max.min(20.0),
        _ => value * (1.2 * by).exp(),
    };
    // Mirrored back, so that no end of the range gathers the variations.
    let end = moved.max(min).min(max);
    let folded = if min < 0.0 || moved == 0.0 { 2.0 * end - moved } else { end * end / moved };
    significant(folded, 3).parse().unwrap_or(value).max(min).min(max)
}

fn strayed(kind: &Kind, value: &Value, stray: f64, bits: u64) -> Value {
    let by = stray * normal(bits);
    match (kind, value, value.as_f64()) {
        (Kind::Float { min, max }, _, Some(old)) => strayed_number(old, [*min, *max], by).into(),
        (Kind::Integer { min, max }, _, Some(old)) => {
            (strayed_number(old, [*min as f64, *max as f64], by).round() as i64).into()
        }
        (Kind::Array(item, _), Value::Array(items), _) => {
            let each = items.iter().zip(2..);
            each.map(|(one, place)| strayed(item, one, stray, threefry(bits, place))).collect()
        }
        _ => value.clone(),
    }
}

/// The same `bits` move the same keys the same way, by as much as `stray` says, from 0 to 1. With
/// nothing to vary, it has another seed.
pub fn varied(parent: &Scenario, keys: &BTreeSet<String>, stray: f64, bits: u64) -> Scenario {
    let mut child = parent.clone();
    let share = (USUAL_CHANGES / keys.len() as f64).min(0.8);
    let settings = parent.declaration.parameters.iter().zip(parent.drawn_values()).zip(0..);
    for (((parameter, drawn), place), value) in settings.zip(&mut child.values) {
        let bits = threefry(bits, place);
        if keys.contains(&parameter.key) && (uniform(bits) < share || keys.len() == 1) {
            *value = strayed(&parameter.kind, &drawn, stray, bits);
        }
    }
    if child.values == parent.values {
        child.seed = Some(bits % 1_000_000);
    }
    child
}

/// What sets `child` apart from `parent`, with the largest change first.
pub fn differences(child: &Scenario, parent: &Scenario) -> Vec<String> {
    let settings = child.settings().zip(&parent.values).filter(|((_, new), old)| new != old);
    let line = |((parameter, new), old): ((&Parameter, &Value), &Value)| {
        let key = parameter.key.replace('_', " ");
        let Some((old, new)) = old.as_f64().zip(new.as_f64()) else { return (1.0, key) };
        ((new - old).abs() / (new.abs() + old.abs()), format!("{key} {new} (was {old})"))
    };
    let mut lines: Vec<_> = settings.map(line).collect();
    lines.sort_by(|a, b| b.0.total_cmp(&a.0));
    let seed = child.seed.filter(|_| child.seed != parent.seed).map(|seed| format!("seed {seed}"));
    lines.into_iter().map(|(_, line)| line).chain(seed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::scenario;

    #[test]
    fn variations_are_valid_leave_sizes_alone_and_go_further_with_the_slider() {
        for preset in ["slime", "particle-life", "primordial"] {
            let parent = scenario(preset, "");
            let (keys, mut distances) = (usual_keys(&parent), [0.0; 2]);
            for (bits, far) in (0..20).flat_map(|bits| [(bits, 0), (bits, 1)]) {
                let child = varied(&parent, &keys, [0.1, 1.0][far], bits);
                assert!(!differences(&child, &parent).is_empty());
                for ((parameter, new), old) in child.settings().zip(&parent.values) {
                    assert_eq!(&parameter.parse(&new.to_string()).unwrap(), new);
                    assert!(new == old || keys.contains(&parameter.key));
                    let [new, old] = [new, old].map(|it| it.as_f64().unwrap_or(0.0));
                    assert!(preset != "slime" || new > 0.0, "{} is 0", parameter.key);
                    distances[far] += (new - old).abs() / (new.abs() + old.abs() + 1e-9);
                }
            }
            assert!(distances[1] > 2.0 * distances[0], "{preset}: {distances:?}");
            assert!(keys.iter().all(|key| !key.ends_with("width") && key != "count"), "{keys:?}");
        }
        let parent = scenario("slime", "");
        assert_ne!(varied(&parent, &BTreeSet::new(), 0.5, 7).seed, parent.seed);
    }
}
