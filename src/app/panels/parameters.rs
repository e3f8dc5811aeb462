//! A control for every parameter, generated from the world's declaration.

use egui::{RichText, Slider, SliderClamping, Ui};
use serde_json::Value;

use super::style;
use super::text::{Legend, title, words};
use crate::app::command::{Command, Commands};
use crate::scenario::{Change, Kind, Parameter, Scenario};

/// A slider is logarithmic when its top is this many times its default.
const WIDE_RANGE: f64 = 12.0;
/// The width of one number of an array.
const BOX_POINTS: f32 = 42.0;

fn slider<'a>(number: &'a mut f64, min: f64, max: f64, parameter: &Parameter) -> Slider<'a> {
    let usual = parameter.default.as_f64().filter(|usual| *usual > 0.0).unwrap_or(max / 100.0);
    Slider::new(number, min..=max)
        .logarithmic(min >= 0.0 && max > WIDE_RANGE * usual)
        .smallest_positive(usual / 100.0)
        .clamping(SliderClamping::Edits)
        .update_while_editing(false)
}

/// The new value, if the user changed it.
fn control(ui: &mut Ui, parameter: &Parameter, value: &Value, label: egui::Id) -> Option<Value> {
    let mut number = value.as_f64().unwrap_or(0.0);
    let (response, new) = match &parameter.kind {
        Kind::Float { min, max } => {
            let slider = slider(&mut number, *min, *max, parameter);
            let digits = |n: f64, _| format!("{n:.4e}").parse().unwrap_or(n).to_string();
            (ui.add(slider.custom_formatter(digits)), number.into())
        }
        Kind::Integer { min, max } => {
            let slider = slider(&mut number, *min as f64, *max as f64, parameter);
            (ui.add(slider.integer()), (number.round() as i64).into())
        }
        Kind::Switch => {
            let mut is_on = value == true;
            (ui.add(egui::Checkbox::without_text(&mut is_on)), is_on.into())
        }
        Kind::Choice(choices) => {
            let mut index = choices.iter().position(|choice| value == choice).unwrap_or(0);
            let picker = egui::ComboBox::from_id_salt(&parameter.key);
            let picker = picker.show_index(ui, &mut index, choices.len(), |i| words(&choices[i]));
            (picker, choices.get(index).cloned().into())
        }
        Kind::File => {
            // It is set when the typing ends, since a path is not valid halfway.
            let id = egui::Id::unique(&parameter.key);
            let typed = ui.data_mut(|data| data.remove_temp::<String>(id));
            let mut text = typed.unwrap_or_else(|| value.as_str().unwrap_or_default().to_owned());
            let field = egui::TextEdit::singleline(&mut text).id(id).hint_text("a file's path");
            let field = ui.add(field.desired_width(130.0)).labelled_by(label);
            if field.has_focus() {
                ui.data_mut(|data| data.insert_temp(id, text.clone()));
            }
            return (field.lost_focus() && *value != text).then(|| text.into());
        }
        // Its numbers get rows of their own.
        Kind::Array(..) => return None,
    };
    (response.labelled_by(label).changed() && new != *value).then_some(new)
}

/// The name and the colour of a row or a column. Where there is one for each species, it is that.
fn heading(index: usize, count: usize, species: &Legend) -> (String, egui::Color32) {
    match species.0.get(index).filter(|_| count == species.0.len() && count > 1) {
        Some((name, colour)) => (words(name), *colour),
        None => (index.to_string(), style::TEXT),
    }
}

fn label(ui: &mut Ui, (name, colour): (String, egui::Color32), width: f32) {
    ui.add_sized(
        [width, 14.0],
        egui::Label::new(RichText::new(name).size(11.0).color(colour)).truncate(),
    );
}

/// A box for each number of an array, tinted by its sign. Returns the array if one was changed.
fn table(ui: &mut Ui, parameter: &Parameter, mut value: Value, species: &Legend) -> Option<Value> {
    let Kind::Array(item, length) = &parameter.kind else { return None };
    let (kind, columns, is_matrix) = match &**item {
        Kind::Array(number, columns) => (&**number, *columns, true),
        number => (number, if *length <= 8 { *length } else { 6 }, false),
    };
    let (min, max, decimals) = match *kind {
        Kind::Float { min, max } => (min, max, 2),
        Kind::Integer { min, max } => (min as f64, max as f64, 0),
        _ => return None,
    };
    let mut cells = Vec::new();
    for row in value.as_array_mut()? {
        match row {
            Value::Array(numbers) => cells.extend(numbers),
            number => cells.push(number),
        }
    }
    let mut is_changed = false;
    let grid = egui::Grid::new(&parameter.key).spacing([2.0, 2.0]).min_col_width(0.0);
    let rows = |ui: &mut Ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        // A long list is folded, and each of its rows is headed by its first index.
        let across = |column| heading(column, if is_matrix { columns } else { *length }, species);
        let down = |row| match is_matrix {
            true => heading(row, *length, species),
            false if *length > columns => ((row * columns).to_string(), style::TEXT),
            false => (String::new(), style::TEXT),
        };
        ui.label("");
        (0..columns).for_each(|column| label(ui, across(column), BOX_POINTS));
        ui.end_row();
        for (index, cell) in cells.into_iter().enumerate() {
            let (row, column) = (index / columns, index % columns);
            if column == 0 {
                label(ui, down(row), BOX_POINTS);
            }
            let mut number = cell.as_f64().unwrap_or(0.0);
            let share = (number / max.abs().max(min.abs())) as f32;
            let tint = if share < 0.0 { [0.3, 0.03, 0.01] } else { [0.01, 0.16, 0.1] };
            ui.visuals_mut().widgets.inactive.weak_bg_fill =
                style::colour(tint.map(|c| 0.012 + c * share.abs()));
            let drag =
                egui::DragValue::new(&mut number).range(min..=max).speed((max - min) / 200.0);
            let hint = match is_matrix {
                true => {
                    format!("{}: row {}, column {}", parameter.key, down(row).0, across(column).0)
                }
                false => format!("{}: {}", parameter.key, across(index).0),
            };
            let drag = ui.add_sized([BOX_POINTS, 20.0], drag.min_decimals(decimals));
            if drag.on_hover_text(hint).changed() {
                (*cell, is_changed) = (number.into(), true);
            }
            if (index + 1) % columns == 0 {
                ui.end_row();
            }
        }
    };
    egui::ScrollArea::horizontal().id_salt(&parameter.key).show(ui, |ui| grid.show(ui, rows));
    is_changed.then_some(value)
}

fn tooltip(parameter: &Parameter) -> String {
    let when = if parameter.restart { "at the next restart" } else { "at once" };
    format!("{}\n\n{}: {}. It acts {when}.", parameter.doc, parameter.key, parameter.range())
}

#[derive(Default)]
pub struct Parameters {
    /// Whether the search takes the keyboard when it next shows.
    pub wants_focus: bool,
    /// Only those that match it are shown.
    pub filter: String,
    /// The scenario that they are reset to.
    base: Option<Scenario>,
}

impl Parameters {
    /// `shown` has the values that the controls show.
    pub fn show(&mut self, ui: &mut Ui, shown: &Scenario, species: &Legend, out: &mut Commands) {
        let search = egui::TextEdit::singleline(&mut self.filter).hint_text("Search");
        let search = ui.add(search.desired_width(f32::INFINITY));
        if std::mem::take(&mut self.wants_focus) {
            search.request_focus();
        }
        ui.weak("Those in italics wait for a restart. The rest act at once.");
        let filter = words(self.filter.trim()).to_lowercase();

        // A reset goes back to the preset's value, which need not be the world's default.
        let base = self
            .base
            .take()
            .filter(|base| (&base.preset, &base.model) == (&shown.preset, &shown.model));
        let presets = self.base.insert(base.unwrap_or_else(|| shown.base())).values.clone();

        let declaration = shown.declaration.clone();
        let is_wanted =
            |p: &Parameter| words(&format!("{} {}", p.key, p.doc)).to_lowercase().contains(&filter);
        let wanted: Vec<_> =
            declaration.parameters.iter().enumerate().filter(|(_, p)| is_wanted(p)).collect();
        for rows in wanted.chunk_by(|a, b| a.1.group_and_name().0 == b.1.group_and_name().0) {
            let group = rows[0].1.group_and_name().0;
            let mut contents = |ui: &mut Ui| {
                for &(index, parameter) in rows {
                    let (value, preset) = (&shown.values[index], presets.get(index));
                    row(ui, parameter, value, preset, shown.seed, species, out);
                }
            };
            match declaration.groups.iter().find(|(name, _)| name == group) {
                Some((name, doc)) => {
                    let header = egui::CollapsingHeader::new(title(&name.replace('.', ": ")));
                    let header = header.open((!filter.is_empty()).then_some(true));
                    header.show_unindented(ui, contents).header_response.on_hover_text(doc);
                }
                None => contents(ui),
            }
        }
    }
}

fn row(
    ui: &mut Ui,
    parameter: &Parameter,
    value: &Value,
    preset: Option<&Value>,
    seed: Option<u64>,
    species: &Legend,
    out: &mut Commands,
) {
    let reset_to = preset.filter(|preset| *preset != value);
    let name = words(parameter.group_and_name().1);
    let name = parameter.unit.as_ref().map_or(name.clone(), |unit| format!("{name} ({unit})"));
    let drawn = || parameter.drawn(value, seed.unwrap_or(0));
    let spare = (ui.available_width() - 320.0).clamp(0.0, 400.0);
    let row = ui.horizontal(|ui| {
        let text = RichText::new(name).size(12.0);
        let text = if parameter.restart { text.italics() } else { text };
        let text = if reset_to.is_some() { text.color(style::ACCENT) } else { text };
        let (size, layout) = (
            egui::vec2(118.0 + 0.3 * spare, 18.0),
            egui::Layout::left_to_right(egui::Align::Center),
        );
        let label = ui.allocate_ui_with_layout(size, layout, |ui| {
            ui.set_min_size(size);
            ui.add(egui::Label::new(text).wrap()).on_hover_text(tooltip(parameter))
        });
        ui.spacing_mut().slider_width = 80.0 + 0.7 * spare;
        ui.spacing_mut().button_padding.x = 3.0;
        let changed = control(ui, parameter, &drawn(), label.inner.id);
        let mut is_reset =
            |to: &&Value| ui.small_button("reset").on_hover_text(format!("Back to {to}")).clicked();
        changed.or(reset_to.filter(&mut is_reset).cloned())
    });
    let edited = matches!(parameter.kind, Kind::Array(..))
        .then(|| table(ui, parameter, drawn(), species))
        .flatten();
    if let Some(new) = row.inner.or(edited) {
        let key = parameter.key.clone();
        out.push(match parameter.restart {
            true => Command::Draft(key, new),
            false => Command::Change(Change::Set(vec![(key, new)])),
        });
    }
}
