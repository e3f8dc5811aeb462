//! The bar along the top: time, the counts, and the tabs.

use egui::{Align, Button, Layout, RichText};

use super::style;
use super::text::time_at;
use crate::app::command::{Action, Command, Commands};
use crate::app::playback::{Pace, SPEEDS};
use crate::gpu::Adapter;
use crate::platform::MIN_POINTS;
use crate::units::grouped;
use crate::worlds::interaction::Day;

const ONE_ROW_POINTS: f32 = 1400.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Graphs,
    Families,
    World,
    Editor,
    Look,
    Shelf,
    Lab,
    Performance,
}

const TABS: &[Tab] = &[
    Tab::Graphs,
    Tab::Families,
    Tab::World,
    Tab::Editor,
    Tab::Look,
    Tab::Shelf,
    Tab::Lab,
    Tab::Performance,
];

impl Tab {
    pub fn named(name: &str) -> Option<Self> {
        TABS.iter().copied().find(|tab| format!("{tab:?}") == name)
    }
}

pub struct View<'a> {
    pub preset: &'a str,
    /// Whether the editor holds edits that are in no file.
    pub has_draft: bool,
    /// The share of a video's export that is done.
    pub export: Option<f32>,
    pub pace: Pace,
    pub step: u64,
    pub population: u32,
    /// Otherwise the population is the cells.
    pub has_agents: bool,
    /// The highest alive.
    pub generation: u32,
    pub day: Option<Day>,
    pub frame_rate: Option<f64>,
    /// That which is reached, as a multiple of real time.
    pub speed: f64,
    pub adapter: &'a Adapter,
    pub is_recording: bool,
}

fn speed_name(speed: f64) -> String {
    if speed.is_finite() { format!("{speed}×") } else { "Max".to_owned() }
}

pub fn show(ui: &mut egui::Ui, view: &View<'_>, open: &mut Option<Tab>, out: &mut Commands) {
    // The narrower the window, the more rows it takes.
    let width = ui.available_width();
    ui.horizontal_wrapped(|ui| {
        world_button(ui, view.preset, out);
        transport(ui, view, out);
        if width > ONE_ROW_POINTS {
            tabs_and_counts(ui, view, open, out);
        } else if style::is_narrow(ui.ctx()) {
            counts_in(ui, ui.available_rect_before_wrap(), view);
        }
    });
    if style::is_narrow(ui.ctx()) {
        let hidden = egui::scroll_area::ScrollBarVisibility::AlwaysHidden;
        egui::ScrollArea::horizontal().scroll_bar_visibility(hidden).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().button_padding.x = 4.0;
                tabs(ui, view, open, out);
            })
        });
    } else if width <= ONE_ROW_POINTS {
        ui.horizontal(|ui| tabs_and_counts(ui, view, open, out));
    }
}

fn tab_button(ui: &mut egui::Ui, tab: Tab, view: &View<'_>, open: &mut Option<Tab>) {
    let is_open = *open == Some(tab);
    let label = ui.selectable_label(is_open, format!("{tab:?}"));
    if tab == Tab::Editor && view.has_draft {
        let corner = label.rect.right_top() + egui::vec2(-4.0, 4.0);
        ui.painter().circle_filled(corner, 2.5, ui.visuals().warn_fg_color);
    }
    if label.clicked() {
        *open = (!is_open).then_some(tab);
    }
}

fn world_button(ui: &mut egui::Ui, running: &str, out: &mut Commands) {
    let button = Button::new((RichText::new("Worlds").color(style::ACCENT), running)).gap(8.0);
    out.on_click(ui.add(button).accessible_name("Worlds"), Action::Worlds);
}

pub fn speed_picker(ui: &mut egui::Ui, pace: Pace, out: &mut Commands) {
    let picker =
        egui::ComboBox::from_id_salt("speed").selected_text(speed_name(SPEEDS[pace.speed]));
    let picker = picker.width(56.0).height(400.0).show_ui(ui, |ui| {
        for (index, speed) in SPEEDS.into_iter().enumerate() {
            out.on(ui.selectable_label(pace.speed == index, speed_name(speed)), || {
                Command::Speed(index)
            });
        }
    });
    picker.response.on_hover_text("Speed ([ and ])");
}

fn transport(ui: &mut egui::Ui, view: &View<'_>, out: &mut Commands) {
    let pause = Button::new(if view.pace.paused { "Play" } else { "Pause" });
    out.on_click(ui.add(pause.min_size(egui::vec2(54.0, 0.0))), Action::Pause);
    out.on_click(ui.button("Step"), Action::Step);
    speed_picker(ui, view.pace, out);
    out.on_click(ui.button("Restart"), Action::Restart);
    out.on_click(ui.button("Explore"), Action::Explore);
    out.on_click(ui.button("Share"), Action::Share);
    if view.is_recording {
        let stop = RichText::new("Stop video").color(ui.visuals().error_fg_color);
        out.on_click(ui.button(stop), Action::Video);
    }
    if let Some(share) = view.export {
        let stop = ui.button("Stop export").on_hover_text("The video keeps its frames so far");
        out.on(stop, || Command::StopExport);
        style::gauge(ui, share, 60.0, style::ACCENT);
        ui.label(format!("{:.0}%", 100.0 * share));
        ui.ctx().request_repaint_after_secs(0.5);
    }
}

fn tabs_and_counts(ui: &mut egui::Ui, view: &View<'_>, open: &mut Option<Tab>, out: &mut Commands) {
    if ui.ctx().content_rect().width() < MIN_POINTS.x {
        ui.spacing_mut().button_padding.x = 4.0;
    }
    // They are measured, and not laid out from the right, so that the Tab key meets them in order.
    let (font, spacing) = (egui::TextStyle::Button.resolve(ui.style()), ui.spacing().clone());
    let width = |name: String| {
        let text = ui.painter().layout_no_wrap(name, font.clone(), style::TEXT);
        text.size().x + 2.0 * spacing.button_padding.x + spacing.item_spacing.x
    };
    let names = TABS.iter().map(|tab| format!("{tab:?}")).chain(["Help".to_owned()]);
    let rest = ui.available_rect_before_wrap();
    let (left, right) = rest.split_left_right_at_x(rest.right() - names.map(width).sum::<f32>());
    counts_in(ui, left, view);
    let right = egui::UiBuilder::new().max_rect(right).layout(Layout::left_to_right(Align::Center));
    ui.scope_builder(right, |ui| tabs(ui, view, open, out));
}

fn tabs(ui: &mut egui::Ui, view: &View<'_>, open: &mut Option<Tab>, out: &mut Commands) {
    TABS.iter().for_each(|tab| tab_button(ui, *tab, view, open));
    out.on_click(ui.selectable_label(false, "Help"), Action::Help);
}

/// They are cut off and never wrap, or the bar would jump as they change.
fn counts_in(ui: &mut egui::Ui, place: egui::Rect, view: &View<'_>) {
    let row = egui::UiBuilder::new().max_rect(place).layout(Layout::left_to_right(Align::Center));
    let ui = &mut ui.new_child(row);
    ui.shrink_clip_rect(place);
    counts(ui, view);
}

fn counts(ui: &mut egui::Ui, view: &View<'_>) {
    ui.add_space(6.0);
    ui.spacing_mut().item_spacing.x = 14.0;
    let noun = if view.has_agents { "alive" } else { "cells" };
    ui.strong(format!("{} {noun}", grouped(view.population)));
    let time = match view.day {
        Some(day) => {
            let (number, share) = day.at(view.step);
            let minutes = (share * 24.0 * 60.0) as u32;
            format!("day {number}, {:02}:{:02}", minutes / 60, minutes % 60)
        }
        None => time_at(view.step),
    };
    ui.label(time).on_hover_text(format!("Simulated time, at step {}", grouped(view.step)));
    if let generation @ 1.. = view.generation {
        let label = ui.label(format!("gen {}", grouped(generation)));
        label.on_hover_text("The highest generation alive");
    }
    if let Some(rate) = view.frame_rate.filter(|_| !view.pace.paused) {
        ui.weak(format!("{rate:.0} fps"));
        let speed = view.speed;
        if speed > 0.0 && speed < 0.9 * SPEEDS[view.pace.speed] {
            let reached = ui.weak(format!("at {}×", crate::units::significant(speed, 2)));
            reached.on_hover_text("The speed that this GPU reaches, against real time");
        }
    }
    if view.adapter.is_software() {
        ui.colored_label(ui.visuals().warn_fg_color, "No GPU").on_hover_text(format!(
            "{} is a software driver on the CPU. A GPU is many times faster.",
            view.adapter.name
        ));
    }
}
