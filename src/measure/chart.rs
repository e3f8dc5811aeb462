//! Line and stacked-bar plots as SVG.

use std::error::Error;
use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use crate::units::significant;

/// After Okabe and Ito, for colour-blind readers.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(213, 94, 0),
    RGBColor(60, 60, 60),
    RGBColor(190, 180, 40),
];
pub(super) const FONT: (&str, u32) = ("sans-serif", 16);
const PLOT_WIDTH: i32 = 700;

/// A name and its points.
pub type Series = (String, Vec<(f64, f64)>);

#[derive(Clone, Debug)]
pub struct Axis {
    title: String,
    is_log: bool,
    /// Names for 0, 1, 2 and so on, in place of numbers.
    categories: Vec<String>,
    range: Range<f64>,
}

impl Axis {
    pub fn linear(title: &str) -> Self {
        Self { title: title.to_owned(), is_log: false, categories: Vec::new(), range: 0.0..1.0 }
    }

    pub fn log(title: &str) -> Self {
        Self { is_log: true, ..Self::linear(title) }
    }

    pub fn categories(title: &str, categories: Vec<String>) -> Self {
        Self { categories, ..Self::linear(title) }
    }

    /// Not finite for a value that has no place on the axis.
    fn place(&self, value: f64) -> f64 {
        if self.is_log { value.log10() } else { value }
    }

    fn fitted(&self, values: impl Iterator<Item = f64>) -> Self {
        let places = values.map(|value| self.place(value));
        let (low, high) =
            places.fold((f64::MAX, f64::MIN), |(low, high), p| (low.min(p), high.max(p)));
        let margin = match (self.categories.is_empty(), self.is_log) {
            (false, _) => 0.3,
            (_, true) => (0.04 * (high - low)).max(0.2),
            _ if high - low > 1e-9 * high.abs() => 0.04 * (high - low),
            _ if high == 0.0 => 0.5,
            _ => 0.1 * high.abs(),
        };
        let starts_at_zero = low == 0.0 && !self.is_log && self.categories.is_empty();
        let start = if starts_at_zero { 0.0 } else { low - margin };
        Self { range: start..high + margin, ..self.clone() }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (first, last): (i32, i32)) -> i32 {
        let share = (self.place(*value) - self.range.start) / (self.range.end - self.range.start);
        first + (share.clamp(0.0, 1.0) * f64::from(last - first)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let Range { start, end } = self.range;
        if !self.categories.is_empty() {
            return (0..self.categories.len()).map(|index| index as f64).collect();
        }
        if !self.is_log {
            // plotters takes any span below 2e-16 for none.
            let unit = 10f64.powf((end - start).log10().floor());
            let ticks = RangedCoordf64::from(start / unit..end / unit).key_points(hint);
            return ticks.into_iter().map(|tick| tick * unit).collect();
        }
        let multiples: &[f64] = if end - start > 3.5 { &[1.0] } else { &[1.0, 2.0, 5.0] };
        let decades = start.floor() as i32..=end.ceil() as i32;
        let ticks =
            decades.flat_map(|decade| multiples.iter().map(move |m| m * 10f64.powi(decade)));
        ticks.filter(|tick| self.range.contains(&tick.log10())).collect()
    }

    fn range(&self) -> Range<f64> {
        let value = |place| if self.is_log { 10f64.powf(place) } else { place };
        value(self.range.start)..value(self.range.end)
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        if let Some(name) = self.categories.get(*value as usize) {
            return name.clone();
        }
        let (scale, suffix) = match value.abs() {
            1e6..1e12 => (1e6, "M"),
            1e4..1e6 => (1e3, "k"),
            _ => (1.0, ""),
        };
        // A tick at zero comes out a little beside it.
        let is_zero = !self.is_log && value.abs() < 1e-9 * (self.range.end - self.range.start);
        significant(if is_zero { 0.0 } else { value / scale }, 10) + suffix
    }
}

pub struct Chart {
    x: Axis,
    y: Axis,
    series: Vec<Series>,
    /// For each series, some x with a low and a high y.
    intervals: Vec<Vec<(f64, f64, f64)>>,
    /// Faint points behind the series.
    cloud: Vec<(f64, f64)>,
    is_stacked: bool,
    is_joined: bool,
}

impl Chart {
    /// Points that cannot be placed, such as 0 on a log axis, are left out.
    pub fn lines(x: Axis, y: Axis, mut series: Vec<Series>) -> Self {
        for (_, points) in &mut series {
            points.retain(|point| x.place(point.0).is_finite() && y.place(point.1).is_finite());
        }
        let (intervals, cloud) = Default::default();
        Self { x, y, series, intervals, cloud, is_stacked: false, is_joined: true }
    }

    /// As [`Self::lines`], for points that nothing lies between.
    pub fn dots(x: Axis, y: Axis, series: Vec<Series>) -> Self {
        Self { is_joined: false, ..Self::lines(x, y, series) }
    }

    /// Adds whiskers to each series, or a band where it has many points.
    pub fn with_intervals(self, intervals: Vec<Vec<(f64, f64, f64)>>) -> Self {
        Self { intervals, ..self }
    }

    pub fn with_cloud(self, cloud: Vec<(f64, f64)>) -> Self {
        Self { cloud, ..self }
    }

    /// A bar per category of `x`. Each layer has a name and a height for every bar.
    pub fn stacked(x: Axis, y: Axis, layers: Vec<(String, Vec<f64>)>) -> Self {
        let mut tops = vec![0.0; x.categories.len()];
        let mut stack = |heights: Vec<f64>| {
            tops.iter_mut().zip(heights).for_each(|(top, height)| *top += height);
            tops.iter().enumerate().map(|(bar, top)| (bar as f64, *top)).collect()
        };
        let series = layers.into_iter().map(|(name, heights)| (name, stack(heights))).collect();
        Self { is_stacked: true, ..Self::lines(x, y, series) }
    }

    pub(super) fn svg(&self) -> Result<String, Box<dyn Error>> {
        let points = self.series.iter().flat_map(|(_, points)| points.iter().copied());
        let points = points.chain(self.cloud.iter().copied());
        let (first_x, _) = points.clone().next().ok_or("nothing was measured for it")?;
        let last_x = self.x.categories.len() as f64 - 1.0;
        let corners =
            [(first_x - 0.3, 0.0), (last_x + 0.3, 0.0)].into_iter().filter(|_| self.is_stacked);
        let x = self.x.fitted(points.clone().chain(corners.clone()).map(|point| point.0));
        let ends = self.intervals.iter().flatten().flat_map(|&(_, low, high)| [low, high]);
        let y = self.y.fitted(points.chain(corners).map(|point| point.1).chain(ends));

        let mut svg = String::new();
        let root = SVGBackend::with_string(&mut svg, (940, 380)).into_drawing_area();
        let (plot, legend) = root.split_horizontally(PLOT_WIDTH);
        let mut builder = ChartBuilder::on(&plot);
        let mut chart = builder
            .margin(12)
            .x_label_area_size(48)
            .y_label_area_size(70)
            .build_cartesian_2d(x, y)?;
        (chart.configure_mesh().x_desc(&self.x.title).y_desc(&self.y.title).label_style(FONT))
            .x_labels(8)
            .y_labels(7)
            .light_line_style(TRANSPARENT)
            .bold_line_style(RGBColor(226, 230, 237))
            .draw()?;
        let faint = RGBColor(110, 120, 140).mix(0.4).filled();
        chart.draw_series(self.cloud.iter().map(|point| Circle::new(*point, 2, faint)))?;
        for (intervals, colour) in self.intervals.iter().zip(COLOURS.iter().cycle()) {
            if intervals.len() <= 20 {
                let whisker = |&(x, low, high): &(f64, f64, f64)| {
                    PathElement::new([(x, low), (x, high)], colour.mix(0.5).stroke_width(2))
                };
                chart.draw_series(intervals.iter().map(whisker))?;
            } else {
                let lows = intervals.iter().map(|&(x, low, _)| (x, low));
                let highs = intervals.iter().rev().map(|&(x, _, high)| (x, high));
                let outline: Vec<_> = lows.chain(highs).collect();
                chart.draw_series([Polygon::new(outline, colour.mix(0.2))])?;
            }
        }
        // From the top of a stack down, so that each layer covers the foot of the one above.
        for (index, (name, points)) in self.series.iter().enumerate().rev() {
            let colour = COLOURS[index % COLOURS.len()];
            if self.is_stacked {
                let bar = |&(x, top): &(f64, f64)| {
                    Rectangle::new([(x - 0.3, 0.0), (x + 0.3, top)], colour.filled())
                };
                chart.draw_series(points.iter().map(bar))?;
            } else if !self.is_joined {
                chart.draw_series(
                    points.iter().map(|point| Circle::new(*point, 6, colour.filled())),
                )?;
            } else {
                let dots = if points.len() <= 40 { 3 } else { 0 };
                chart.draw_series(
                    LineSeries::new(points.clone(), colour.filled().stroke_width(2))
                        .point_size(dots),
                )?;
            }
            let top = 16 + 22 * index as i32;
            legend.draw(&Rectangle::new([(4, top), (16, top + 12)], colour.filled()))?;
            legend.draw(&Text::new(name.as_str(), (22, top), FONT))?;
        }
        root.present()?;
        drop((chart, builder));
        drop((plot, legend));
        drop(root);
        Ok(svg)
    }
}
