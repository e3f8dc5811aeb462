//! Times the values of one setting against each other.
//!
//! A machine's speed drifts, so two runs that are minutes apart cannot be compared. Here the values
//! take turns, and each turn is set against the first value's turn in the same round.

use serde::Serialize;

use super::{Method, Row};
use crate::error::{Error, Result};
use crate::gpu::{Gpu, ShaderVariant, Tuning};
use crate::measure::estimate::Estimate;
use crate::simulation::{Detail, Source};
use crate::units::parse_count;

const CONFIDENCE: f64 = 0.99;
/// A smaller change is not worth a verdict, however sure it is.
const LEAST_CHANGE_PERCENT: f64 = 3.0;

/// A key and its values, as `--vary` gives them.
#[derive(Clone, Debug)]
pub struct Variation {
    key: String,
    values: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Variant {
    pub key: String,
    pub value: String,
    /// The mean step of each round, or its mean frame if there is a picture. By the wall clock.
    pub rounds_ms: Vec<f64>,
    /// Against the first value. There is none for that one, nor before two rounds are done.
    #[serde(flatten)]
    pub change: Option<PairedChange>,
}

#[derive(Debug, Serialize)]
pub struct PairedChange {
    pub change_percent: f64,
    pub ci99_low_percent: f64,
    pub ci99_high_percent: f64,
    pub verdict: &'static str,
}

impl PairedChange {
    /// Student's interval for the mean logarithm of the ratios.
    fn new(first: &[f64], other: &[f64]) -> Option<Self> {
        let ratios = first.iter().zip(other).map(|(a, b)| (b / a).ln());
        let Estimate { mean, interval, .. } = Estimate::with_confidence(CONFIDENCE, ratios)?;
        let (low, high) = interval?;
        let [change_percent, ci99_low_percent, ci99_high_percent] =
            [mean, low, high].map(|ratio| 100.0 * ratio.exp_m1());
        let verdict = match change_percent {
            change if change >= LEAST_CHANGE_PERCENT && ci99_low_percent > 0.0 => "slower",
            change if change <= -LEAST_CHANGE_PERCENT && ci99_high_percent < 0.0 => "faster",
            _ => "same",
        };
        Some(Self { change_percent, ci99_low_percent, ci99_high_percent, verdict })
    }
}

impl Variation {
    /// Reads `key=a,b,c`. Fails if a value is not valid, before anything is timed.
    pub fn parse(text: &str, source: &Source) -> Result<Self> {
        let (key, list) = text.split_once('=').unwrap_or((text, ""));
        let key = key.trim().to_lowercase();
        let variation = Self { values: source.scenario().listed_values(&key, list)?, key };
        if !(2..=100).contains(&variation.values.len()) {
            let advice = "--vary takes a key and from 2 to 100 values, such as radius=1,2,4";
            return Err(Error::input(advice));
        }
        for value in &variation.values {
            variation.apply(value, &mut Tuning::default(), &mut source.clone())?;
        }
        Ok(variation)
    }

    /// Changes what the key names. Returns the variant of the shaders, if it is that.
    fn apply(
        &self,
        value: &str,
        tuning: &mut Tuning,
        source: &mut Source,
    ) -> Result<Option<ShaderVariant>> {
        let count = || parse_count(value).map(|count| u32::try_from(count).unwrap_or(u32::MAX));
        match self.key.replace('-', "_").as_str() {
            "workgroup_size" => tuning.workgroup_size = count()?,
            "steps_per_submit" => tuning.steps_per_submit = count()?,
            "shader_variant" => {
                let named = ShaderVariant::NAMED.into_iter().find(|(name, _)| *name == value);
                let refusal =
                    || Error::input(format!("a shader_variant is gpu or cpu, not {value}"));
                return Ok(Some(named.ok_or_else(refusal)?.1));
            }
            _ => source.set(&self.key, value)?,
        }
        source.scenario().blueprint()?;
        tuning.check().map(|_| None)
    }

    /// Each value's row, from the first round, and its turns. After an interruption, the rounds
    /// that were finished count.
    pub async fn time(
        &self,
        method: Method<'_>,
        gpu: &Gpu,
        source: &Source,
        rounds: usize,
    ) -> Result<(Vec<Row>, Vec<Variant>)> {
        let count = self.values.len();
        let (mut rows, mut turns) = (Vec::new(), vec![Vec::new(); count]);
        'rounds: for round in 0..rounds {
            let mut times = vec![0.0; count];
            // Each round starts with another value, so that none is always first.
            for index in (0..count).map(|turn| (turn + round) % count) {
                let (mut tuning, mut source) = (gpu.tuning(), source.clone());
                let variant = self.apply(&self.values[index], &mut tuning, &mut source)?;
                let gpu =
                    gpu.tuned(tuning).with_variant(variant.unwrap_or(gpu.config.shader_variant));
                if round == 0 {
                    source.check_value_acts(&self.key, || Ok(gpu.clone())).await?;
                }
                let detail = if round == 0 { method.detail } else { Detail::Submits };
                let row = Method { detail, ..method }.row(&gpu, &source, None).await?;
                let failed = || Error::input(row.error.clone().unwrap_or_default());
                times[index] = row.figures.as_ref().ok_or_else(failed)?.mean_ms();
                let flow = (method.progress)(row.population, 0);
                let variant = Some(format!("{}={}", self.key, self.values[index]));
                rows.extend((round == 0).then_some(Row { variant, ..row }));
                if flow.is_break() {
                    break 'rounds;
                }
            }
            turns.iter_mut().zip(times).for_each(|(turns, ms)| turns.push(ms));
        }
        let variant = |(index, value): (usize, &String)| Variant {
            key: self.key.clone(),
            value: value.clone(),
            rounds_ms: turns[index].clone(),
            change: PairedChange::new(&turns[0], &turns[index]).filter(|_| index > 0),
        };
        Ok((rows, self.values.iter().enumerate().map(variant).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drift_that_falls_on_both_is_no_change_and_hides_none() {
        let first = [10.0, 14.0, 19.0, 12.0, 25.0, 11.0];
        let jitter = [1.03, 0.98, 1.01, 0.97, 1.02, 1.0];
        let change = |factor: f64| {
            let other: Vec<_> =
                first.iter().zip(jitter).map(|(ms, jitter)| ms * jitter * factor).collect();
            PairedChange::new(&first, &other).unwrap()
        };
        assert_eq!(
            [1.0, 1.1, 0.9].map(|factor| change(factor).verdict),
            ["same", "slower", "faster"]
        );
        assert!(
            (5.0..10.0).contains(&change(1.1).ci99_low_percent)
                && change(1.1).ci99_high_percent > 10.0
        );
        assert!(PairedChange::new(&[1.0], &[2.0]).is_none());
    }
}
