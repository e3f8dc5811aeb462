//! Means with their confidence intervals.

use std::cell::Cell;

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::chart::{Axis, Chart};
use crate::units::significant;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub mean: f64,
    /// The sample's standard deviation. One value has none.
    pub deviation: Option<f64>,
    /// Student's interval for the mean.
    pub interval: Option<(f64, f64)>,
}

/// What an [`Estimate`] needs to know of any number of values.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    count: u64,
    first: f64,
    /// Of the differences from the first, so that equal values have exactly no spread.
    sum: f64,
    squares: f64,
}

impl Moments {
    pub fn add(&mut self, value: f64) {
        if self.count == 0 {
            self.first = value;
        }
        let difference = value - self.first;
        self.count += 1;
        self.sum += difference;
        self.squares += difference * difference;
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then(|| self.first + self.sum / self.count as f64)
    }

    pub fn estimate(&self, confidence: f64) -> Option<Estimate> {
        let (mean, count) = (self.mean()?, self.count as f64);
        let Some(reach) = student_reach(confidence, self.count - 1) else {
            return Some(Estimate { mean, deviation: None, interval: None });
        };
        let squares = (self.squares - self.sum * self.sum / count).max(0.0);
        let deviation = (squares / (count - 1.0)).sqrt();
        let margin = reach * deviation / count.sqrt();
        let interval = Some((mean - margin, mean + margin));
        Some(Estimate { mean, deviation: Some(deviation), interval })
    }
}

/// Half the width of an interval, in standard errors.
fn student_reach(confidence: f64, freedom: u64) -> Option<f64> {
    // It takes a search, and a report asks for the same one thousands of times in a row.
    thread_local!(static LAST: Cell<(f64, u64, f64)> = const { Cell::new((0.0, 0, 0.0)) });
    let student = StudentsT::new(0.0, 1.0, freedom as f64).ok()?;
    if (LAST.get().0, LAST.get().1) != (confidence, freedom) {
        LAST.set((confidence, freedom, student.inverse_cdf(0.5 + confidence / 2.0)));
    }
    Some(LAST.get().2)
}

impl Estimate {
    /// With a confidence of 95%.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        Self::with_confidence(0.95, values)
    }

    pub fn with_confidence(confidence: f64, values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut moments = Moments::default();
        values.into_iter().for_each(|value| moments.add(value));
        moments.estimate(confidence)
    }

    pub fn interval_text(&self) -> String {
        let text = |(low, high): (f64, f64)| {
            // The ends of a narrow interval get the digits that tell them apart.
            let digits = (low.abs() / (high - low)).log10().ceil() + 2.0;
            let digits = if digits.is_finite() { digits.clamp(5.0, 12.0) as usize } else { 5 };
            format!("{} to {}", significant(low, digits), significant(high, digits))
        };
        self.interval.map_or("n/a".to_owned(), text)
    }
}

/// Each value's place in their order, less the middle place. Equal values share their places.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order = Vec::from_iter(0..values.len());
    order.sort_unstable_by(|a, b| values[*a].total_cmp(&values[*b]));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for equal in order.chunk_by(|a, b| values[*a] == values[*b]) {
        let rank = below as f64 + (equal.len() as f64 - values.len() as f64) / 2.0;
        equal.iter().for_each(|&index| ranks[index] = rank);
        below += equal.len();
    }
    ranks
}

/// Spearman's, from two lists of [`ranks`]. There is none if either is of equal values.
pub fn rank_correlation(one: &[f64], other: &[f64]) -> Option<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    Some(dot(one, other) / (dot(one, one) * dot(other, other)).sqrt()).filter(|r| r.is_finite())
}

/// A name, and an estimate at each x.
pub type Curve = (String, Vec<(f64, Estimate)>);

/// Lines through the means, with their intervals.
pub fn chart(x: Axis, y_title: &str, curves: Vec<Curve>) -> Chart {
    let interval = |&(x, at): &(f64, Estimate)| at.interval.map(|(low, high)| (x, low, high));
    let intervals = curves.iter().map(|(_, points)| points.iter().filter_map(interval).collect());
    let intervals = intervals.collect();
    let means =
        |(name, points): Curve| (name, points.iter().map(|(x, at)| (*x, at.mean)).collect());
    Chart::lines(x, Axis::linear(y_title), curves.into_iter().map(means).collect())
        .with_intervals(intervals)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_that_of_students_sleep_data() {
        let gains = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4];
        let estimate = Estimate::of(gains).unwrap();
        assert_eq!(significant(estimate.mean, 5), "1.58");
        assert_eq!(estimate.interval_text(), "0.70011 to 2.4599");
        assert_eq!(Estimate::of([-1.0, 1.0]).unwrap().interval_text(), "-12.706 to 12.706");
        let narrow = Estimate::of([1000.0, 1000.001]).unwrap();
        assert_eq!(narrow.interval_text(), "999.9941 to 1000.007");
    }

    #[test]
    fn equal_values_share_their_rank_in_a_correlation() {
        let [one, other] =
            [[1.0, 2.0, 3.0, 4.0, 5.0], [5.0, 6.0, 7.0, 8.0, 7.0]].map(|v| ranks(&v));
        assert_eq!(other, [-2.0, -1.0, 0.5, 2.0, 0.5]);
        assert_eq!(significant(rank_correlation(&one, &other).unwrap(), 4), "0.8208");
        assert_eq!(rank_correlation(&one, &ranks(&[3.0; 5])), None);
    }

    #[test]
    fn few_or_equal_values_claim_no_spread() {
        assert_eq!(Estimate::of([]), None);
        assert_eq!(Estimate::of([3.0]).unwrap().interval, None);
        assert_eq!(Estimate::of([0.1; 3]).unwrap().interval, Some((0.1, 0.1)));
    }
}
