//! The stretch of time that all the graphs show.

use egui::{Response, Ui};
use egui_plot::{Plot, PlotUi};

use super::style;
use super::text::{seconds, stopwatch};
use crate::app::command::{Command, Commands};
use crate::engine::clock::STEPS_PER_SECOND;
use crate::simulation::History;

const RECENT_SECONDS: f64 = 120.0;
const SHORTEST_SECONDS: f64 = 2.0;
/// Half the width of a letter, as a share of the axis.
const SHARE_PER_LETTER: f64 = 0.017;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Choice {
    #[default]
    Whole,
    /// So many seconds up to the end, which moves on.
    Last(f64),
    Between(f64, f64),
}

#[derive(Default)]
pub struct TimeAxis {
    choice: Choice,
    /// In seconds, as of this frame.
    whole: [f64; 2],
    pub shown: [f64; 2],
    now: f64,
}

impl TimeAxis {
    /// Begins a frame, with the buttons that choose the stretch. It covers a history `beside` too.
    pub fn buttons(&mut self, ui: &mut Ui, history: &History, step: u64, beside: Option<&History>) {
        ui.selectable_value(&mut self.choice, Choice::Whole, "Whole run")
            .on_hover_text("Ctrl and the wheel, or a pinch, zoom the graphs. Drag them to move, and click one to go to that time.");
        ui.selectable_value(&mut self.choice, Choice::Last(RECENT_SECONDS), "Last 2 min");
        let [first, last] = [history.samples.first(), history.samples.last()]
            .map(|s| seconds(s.map_or(step, |s| s.step)));
        // A single sample has no span of time to scale the axis by.
        let theirs = beside.and_then(|other| other.samples.last()).map_or(0, |last| last.step);
        let last = last.max(first + 1.0).max(seconds(theirs));
        (self.whole, self.now) = ([first, last], seconds(step));
        self.shown = match self.choice {
            Choice::Last(span) => [first.max(last - span), last],
            Choice::Between(from, to) if from >= first && to <= last => [from, to],
            _ => self.whole,
        };
    }

    /// The items in the stretch, and one beyond each end.
    pub fn within<'a, T>(&self, items: &'a [T], time: impl Fn(&T) -> f64) -> &'a [T] {
        let [from, to] = self.shown.map(|end| items.partition_point(|item| time(item) < end));
        &items[from.saturating_sub(1)..items.len().min(to + 1)]
    }

    pub fn plot<'a>(&self, name: &str, height: f32) -> Plot<'a> {
        let time = |mark: egui_plot::GridMark, _: &_| match mark.value {
            seconds if seconds >= 0.0 && seconds.fract() == 0.0 => stopwatch(seconds),
            _ => String::new(),
        };
        let axis = egui_plot::AxisHints::new_x().formatter(time).label_spacing(30.0..=40.0);
        (style::plot(name, height).x_grid_spacer(time_marks).custom_x_axes(vec![axis]))
            .allow_double_click_reset(false)
    }

    /// Sets a plot's bounds, and marks the present if the graphs reach beyond it.
    pub fn frame(&self, plot: &mut PlotUi<'_>, [low, high]: [f64; 2]) {
        let [from, to] = self.shown;
        // The last label is centred on its time, and half of it must fit before the panel's edge.
        let letters = stopwatch(to).len() as f64;
        let [left, right] = [0.04, SHARE_PER_LETTER * letters].map(|share| share * (to - from));
        plot.set_plot_bounds(egui_plot::PlotBounds::from_min_max(
            [from - left, low],
            [to + right, high],
        ));
        if self.now + 1.0 < self.whole[1] {
            plot.vline(
                egui_plot::VLine::new("", self.now).color(egui::Color32::WHITE).allow_hover(false),
            );
        }
    }

    /// Zooms and moves with the pointer over a plot. Returns the place under it.
    pub fn steer(
        &mut self,
        response: &Response,
        transform: &egui_plot::PlotTransform,
    ) -> Option<egui_plot::PlotPoint> {
        let place = transform
            .value_from_position(response.hover_pos().or(response.interact_pointer_pos())?);
        let zoom = f64::from(response.ctx.input(egui::InputState::zoom_delta));
        let shift = -f64::from(response.drag_delta().x) * transform.dvalue_dpos()[0];
        if zoom != 1.0 || shift != 0.0 {
            let ([from, to], [first, last]) = (self.shown, self.whole);
            let span = ((to - from) / zoom).max(SHORTEST_SECONDS).min(last - first);
            let start = place.x - (place.x - from) * span / (to - from) + shift;
            self.choice = match start.max(first) {
                _ if span >= last - first => Choice::Whole,
                start if start + span >= last => Choice::Last(span),
                start => Choice::Between(start, start + span),
            };
            response.ctx.request_repaint();
        }
        Some(place)
    }

    /// Goes to a time on the axis.
    pub fn seek(&self, seconds: f64, out: &mut Commands) {
        let [first, last] = self.whole;
        out.push(Command::Seek((seconds.clamp(first, last) * STEPS_PER_SECOND).round() as u64));
    }
}

/// At most five round times.
fn time_marks(input: egui_plot::GridInput) -> Vec<egui_plot::GridMark> {
    let (from, to) = input.bounds;
    let least = (to - from) / 5.0;
    let round = [1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0];
    let step_size = round.into_iter().find(|step| *step >= least);
    let step_size = step_size.unwrap_or((least / 3600.0).ceil() * 3600.0);
    style::marks(input.bounds, step_size)
}
