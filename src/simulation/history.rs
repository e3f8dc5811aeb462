//! The census over a whole run, in bounded memory. Graphs show it, and snapshots keep it.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Census, family_colours};
use crate::engine::ancestry::{Family, SURVEY_EVERY};

/// The newest samples are never thinned.
const RECENT: usize = 256;
/// Thinning leaves at most half as many older ones.
const MAX_OLDER: usize = 768;
const MAX_EXTINCTIONS: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// As in `teem run --stats`. An edit of the rules may add some.
    pub columns: Vec<String>,
    /// By step. After a rewind they reach into the future.
    pub samples: Vec<Sample>,
    /// The first census without a species, and its name.
    pub extinctions: Vec<(u64, String)>,
    /// Those in the samples, as they were last seen. A parent is one of them, and is older.
    pub families: BTreeMap<u64, Family>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub step: u64,
    /// By column.
    values: Vec<Option<f64>>,
    /// The id and the population of each living family.
    pub families: Vec<(u64, u32)>,
}

impl Sample {
    pub fn value(&self, column: usize) -> Option<f64> {
        self.values.get(column).copied().flatten()
    }
}

impl History {
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column == name)
    }

    /// The step and the value of each sample that has one.
    pub fn series(&self, name: &str) -> Vec<(u64, f64)> {
        let column = self.column(name);
        self.samples.iter().filter_map(|s| Some((s.step, s.value(column?)?))).collect()
    }

    /// A family, its parent, and so on.
    pub fn line_of(&self, family: u64) -> impl Iterator<Item = &Family> {
        std::iter::successors(self.families.get(&family), |family| {
            self.families.get(&family.parent?)
        })
    }

    /// A census from before the last sample is a replay, and adds nothing.
    pub(super) fn record(&mut self, census: &Census) {
        if self.samples.last().is_some_and(|last| last.step > census.step) {
            return;
        }
        self.note_extinctions(census);
        self.samples.pop_if(|last| last.step == census.step);
        let mut values = Vec::new();
        for (place, (name, value)) in census.cells().into_iter().enumerate() {
            let is_in_place = self.columns.get(place) == Some(&name);
            let column = is_in_place.then_some(place).or_else(|| self.column(&name));
            let column = column.unwrap_or_else(|| {
                self.columns.push(name);
                self.columns.len() - 1
            });
            values.resize(values.len().max(column + 1), None);
            values[column] = value;
        }
        let mut new = Vec::new();
        for family in &census.families {
            let known = self.families.get(&family.id);
            new.extend(known.is_none().then_some(family.id));
            let Family { parent, hue, .. } = *known.unwrap_or(family);
            let parent = parent.filter(|id| self.is_older(*id, family));
            self.families.insert(family.id, Family { parent, hue, ..family.clone() });
        }
        // Every run has a census at each survey, so its colours do not depend on how it is watched.
        let is_survey = census.step.is_multiple_of(SURVEY_EVERY);
        family_colours::assign(&mut self.families, &census.families, &new, is_survey);
        let families = census.families.iter().map(|family| (family.id, family.population));
        self.samples.push(Sample { step: census.step, values, families: families.collect() });
        if self.samples.len() > RECENT + MAX_OLDER {
            self.thin();
        }
    }

    /// Gives the families of a census the colours that they have here.
    pub(super) fn colour_families(&self, census: &mut Census) {
        for family in &mut census.families {
            family.hue = self.families.get(&family.id).map_or(family.hue, |known| known.hue);
        }
    }

    fn is_older(&self, id: u64, family: &Family) -> bool {
        self.families.get(&id).is_some_and(|other| other.founded < family.founded)
    }

    fn note_extinctions(&mut self, census: &Census) {
        for species in &census.species {
            let column = self.column(&format!("population_{}", species.name));
            let before = column.and_then(|column| self.samples.last()?.value(column));
            let extinction = (census.step, species.name.clone());
            if species.population > 0 {
                self.extinctions.retain(|known| *known != extinction);
            } else if before > Some(0.0) {
                self.extinctions.push(extinction);
            }
        }
        self.extinctions.drain(..self.extinctions.len().saturating_sub(MAX_EXTINCTIONS));
    }

    /// Keeps the first of the older samples in each stretch of time.
    fn thin(&mut self) {
        let recent = self.samples.split_off(self.samples.len() - RECENT);
        let span = recent[0].step - self.samples[0].step;
        let stretch = span.div_ceil(MAX_OLDER as u64 / 2).next_power_of_two();
        self.samples.dedup_by_key(|sample| sample.step / stretch);
        self.samples.extend(recent);
        self.forget_unseen_families();
    }

    fn forget_unseen_families(&mut self) {
        let seen: HashSet<u64> =
            self.samples.iter().flat_map(|s| &s.families).map(|f| f.0).collect();
        let all = std::mem::take(&mut self.families);
        let parent_of = |id: &u64| all.get(id)?.parent;
        for (id, family) in all.iter().filter(|(id, _)| seen.contains(id)) {
            let parent =
                std::iter::successors(family.parent, parent_of).find(|id| seen.contains(id));
            self.families.insert(*id, Family { parent, ..family.clone() });
        }
    }

    /// Forgets what comes after `step`.
    pub fn end_at(&mut self, step: u64) {
        if self.samples.last().is_some_and(|last| last.step > step) {
            self.samples.retain(|sample| sample.step <= step);
            self.extinctions.retain(|(at, _)| *at <= step);
            self.forget_unseen_families();
        }
    }

    /// Whether one from a file keeps the promises of its fields, for a world at `step`.
    pub(super) fn is_sound(&self, step: u64) -> bool {
        let is_placed = |(id, family): (&u64, &Family)| {
            *id == family.id && family.parent.is_none_or(|parent| self.is_older(parent, family))
        };
        self.samples.is_sorted_by(|a, b| a.step < b.step)
            && self.samples.len() <= RECENT + MAX_OLDER
            && self.samples.last().is_none_or(|last| last.step <= step)
            && self.families.iter().all(is_placed)
    }
}
