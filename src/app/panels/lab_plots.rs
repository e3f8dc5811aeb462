//! An experiment's metrics over time, in treatment and in control.

use egui::{Color32, Ui};
use egui_plot::{FilledArea, Line, LineStyle};

use super::style;
use super::text::{metric_name, seconds, stopwatch};
use crate::app::lab::trial::Trial;
use crate::lab::{MEAN, RATE};
use crate::simulation::History;

/// Those of the control, and of the treatment.
const ARMS: [(&str, Color32, LineStyle); 2] = [
    ("Control", style::TEXT, LineStyle::Dashed { length: 4.0 }),
    ("Treatment", style::ACCENT, LineStyle::Solid),
];

/// A metric in a live world during the trial, by the seconds since that began.
fn course(history: &History, metric: &str, trial: &Trial) -> Vec<[f64; 2]> {
    let (first, last) = (trial.start.step, trial.end_step());
    let within = |column: &str| {
        let points = history.series(column).into_iter().filter(|it| (first..=last).contains(&it.0));
        points.map(|(step, value)| [seconds(step - first), value]).collect::<Vec<_>>()
    };
    let Some(total) = metric.strip_suffix(RATE) else {
        return within(metric.trim_end_matches(MEAN));
    };
    let (totals, heads) = (within(total), within("population"));
    let rate = |(totals, heads): (&[[f64; 2]], &[[f64; 2]])| {
        let exposure = (totals[1][0] - totals[0][0]) * heads[0][1].midpoint(heads[1][1]);
        (exposure > 0.0).then(|| [totals[1][0], (totals[1][1] - totals[0][1]) / exposure])
    };
    totals.windows(2).zip(heads.windows(2)).filter_map(rate).collect()
}

/// The means over the pairs once those are there. Until then, the `live` control and treatment.
pub fn show(ui: &mut Ui, trial: &Trial, live: Option<[&History; 2]>, species_names: &[&str]) {
    let heading = match (&trial.courses[..], live) {
        ([], None) => return,
        ([], _) => "In the two worlds on the screen",
        _ => "Means over the pairs, with 95% intervals",
    };
    ui.weak(heading);
    style::key(ui, ARMS.into_iter().rev().map(|(name, colour, _)| (colour, name.to_owned())));
    for (index, metric) in trial.protocol.metrics.iter().enumerate() {
        ui.label(metric_name(metric, species_names));
        let plot = style::plot(&format!("lab {index}"), 84.0)
            .include_x(0.0)
            .include_x(seconds(trial.protocol.steps()))
            .set_margin_fraction(egui::vec2(0.06, 0.08))
            .x_axis_formatter(|mark, _| match mark.value {
                time if time >= 0.0 && time.fract() == 0.0 => stopwatch(time),
                _ => String::new(),
            });
        plot.show(ui, |plot| {
            for (arm, (name, colour, dashes)) in ARMS.into_iter().enumerate() {
                let points = match trial.courses.get(index) {
                    Some(arms) => {
                        let band =
                            arms[arm].iter().filter_map(|(at, it)| Some((*at, it.interval?)));
                        let (times, (lows, highs)): (Vec<_>, (Vec<_>, Vec<_>)) = band.unzip();
                        let band = FilledArea::new("", &times, &lows, &highs).allow_hover(false);
                        if times.len() > 1 {
                            plot.add(band.fill_color(colour.gamma_multiply(0.18)));
                        }
                        arms[arm].iter().map(|(at, estimate)| [*at, estimate.mean]).collect()
                    }
                    None => live.map_or(Vec::new(), |live| course(live[arm], metric, trial)),
                };
                plot.line(Line::new(name, points).color(colour).width(1.5).style(dashes));
            }
        });
    }
}
