//! Claims over many seeds, with 95% intervals.

use std::fmt::{self, Display};
use std::ops::RangeBounds;

use statrs::distribution::{Beta, ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;
use teem::Result;

use super::Bench;

/// Worlds, measures and criteria are tuned on lower seeds only, so that these can test them.
const FIRST_SEED: u64 = 1001;

/// Runs `count` seeds and prints the named figures of each. It gives a column for each figure.
pub fn over_seeds<const N: usize>(
    count: u64,
    names: [&str; N],
    mut run: impl FnMut(u64) -> Result<[f64; N]>,
) -> Result<[Vec<f64>; N]> {
    let mut columns = names.map(|_| Vec::new());
    for seed in FIRST_SEED..FIRST_SEED + count {
        let figures = run(seed)?;
        let named = names.iter().zip(figures).map(|(name, figure)| {
            format!("{name} {figure:.*}", if figure.fract() == 0.0 { 0 } else { 4 })
        });
        println!("       seed {seed}: {}", named.collect::<Vec<_>>().join(", "));
        columns.iter_mut().zip(figures).for_each(|(column, figure)| column.push(figure));
    }
    Ok(columns)
}

/// Combines two columns seed by seed.
pub fn paired<T>(a: &[f64], b: &[f64], combine: impl Fn(f64, f64) -> T) -> Vec<T> {
    a.iter().zip(b).map(|(a, b)| combine(*a, *b)).collect()
}

/// A mean over seeds, which prints with its interval and its extremes.
struct Mean<'a>(&'a [f64]);

impl Mean<'_> {
    /// Student's. Its ends are NaN for fewer than two seeds, or if any figure is NaN.
    fn interval(&self) -> [f64; 2] {
        let count = self.0.len() as f64;
        let t = StudentsT::new(0.0, 1.0, count - 1.0).map_or(f64::NAN, |t| t.inverse_cdf(0.975));
        [-t, t].map(|t| self.0.mean() + t * self.0.std_dev() / count.sqrt())
    }
}

impl Display for Mean<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([low, high], mean, count) = (self.interval(), self.0.mean(), self.0.len());
        let (least, most) = (Statistics::min(self.0), Statistics::max(self.0));
        write!(
            f,
            "{mean:.4} ({low:.4} to {high:.4}), over {count} seeds from {least:.4} to {most:.4}"
        )
    }
}

/// Clopper and Pearson's exact interval for a share.
fn share_interval(held: u32, failed: u32) -> [f64; 2] {
    let end = |a: u32, b: u32, tail| Beta::new(a.into(), b.into()).map(|it| it.inverse_cdf(tail));
    [end(held, failed + 1, 0.025).unwrap_or(0.0), end(held + 1, failed, 0.975).unwrap_or(1.0)]
}

impl Bench {
    /// Requires that a claim holds in at least `least` of the seeds.
    pub fn require_share(
        &mut self,
        claim: &str,
        least: u32,
        holds: impl IntoIterator<Item = bool>,
    ) {
        let (held, count) =
            holds.into_iter().fold((0, 0), |(held, all), it| (held + u32::from(it), all + 1));
        let [low, high] = share_interval(held, count - held).map(|end| 100.0 * end);
        self.require(
            held >= least,
            format_args!("{claim}: {held} of {count} seeds ({low:.0}% to {high:.0}%)"),
        );
    }

    /// Requires that the whole interval of a mean lies within `range`.
    pub fn require_mean(&mut self, claim: &str, range: impl RangeBounds<f64>, figures: &[f64]) {
        let mean = Mean(figures);
        let holds = mean.interval().iter().all(|end| !end.is_nan() && range.contains(end));
        self.require(holds, format_args!("{claim}: {mean}"));
    }
}

/// Prints a mean on which no criterion rests.
pub fn report(name: &str, figures: &[f64]) {
    println!("       {name}: {}", Mean(figures));
}
