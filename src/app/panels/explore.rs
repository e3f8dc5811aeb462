//! Explore, which takes the whole window: its bar, and the wall of nine variations.

use std::collections::BTreeMap;

use egui::AtomExt;
use egui::{Align, Align2, Button, Color32, Key, Layout, Rect, RichText, Stroke, Ui, vec2};
use glam::UVec2;

use super::text::{time_at, words};
use super::{bar, keys, scene, style};
use crate::app::command::{Action, Command, Commands, Exploring};
use crate::app::explore::tile::Tile;
use crate::app::explore::variation::can_vary;
use crate::app::explore::{Generation, TILES};
use crate::app::playback::Pace;
use crate::render::Camera;

const COLUMNS: usize = 3;
const GAP_POINTS: f32 = 4.0;
const CAPTION_POINTS: f32 = 26.0;
const STRAY: std::ops::RangeInclusive<f64> = 0.05..=1.0;
const STAR: Color32 = Color32::from_rgb(250, 205, 70);
const HINT: &str = "Click one, or press 1 to 9, for nine more like it. The arrows point at one: \
                    Enter chooses it, S stars it and O opens it. Scroll to zoom.";

pub struct View<'a> {
    pub generation: &'a Generation,
    /// How many came before it.
    pub depth: usize,
    /// Empty while they are founded.
    pub tiles: &'a [Tile],
    /// By their names, the commands that draw them.
    pub starred: &'a BTreeMap<String, String>,
    pub camera: Camera,
    pub pace: Pace,
    pub step: u64,
}

pub struct Wall {
    /// The corner and the size of each picture in the window, in pixels.
    pub places: [(UVec2, UVec2); TILES],
    /// The tile that the keys act on.
    pointed_at: usize,
    /// The slider's value while it is held.
    held_stray: Option<f64>,
}

impl Default for Wall {
    fn default() -> Self {
        Self { places: [(UVec2::ZERO, UVec2::ONE); TILES], pointed_at: TILES / 2, held_stray: None }
    }
}

fn ask(out: &mut Commands, wish: Exploring) {
    out.push(Command::Explore(wish));
}

/// The fonts have no star.
fn star_button(ui: &mut Ui, is_starred: bool) -> egui::Response {
    let (text, colour) = if is_starred { ("Kept", STAR) } else { ("Star", style::TEXT) };
    let text = (egui::Atom::default().atom_size(vec2(9.0, 9.0)), RichText::new(text).color(colour));
    let button = ui.add(Button::new(text).small());
    let middle = button.rect.left_center() + vec2(12.0, 0.0);
    let corner = |tenths: u8| {
        let radius = if tenths.is_multiple_of(2) { 6.0 } else { 2.6 };
        middle
            + radius * egui::Vec2::angled((f32::from(tenths) - 2.5) * std::f32::consts::TAU / 10.0)
    };
    for tip in [2, 4, 6, 8, 10].into_iter().filter(|_| is_starred) {
        let ray = vec![middle, corner(tip - 1), corner(tip), corner(tip + 1)];
        ui.painter().add(egui::Shape::convex_polygon(ray, colour, Stroke::NONE));
    }
    ui.painter().add(egui::Shape::closed_line((0..10).map(corner).collect(), (1.0, colour)));
    button
}

impl Wall {
    /// Returns what the wall covers.
    pub fn show(&mut self, ui: &mut Ui, view: &View<'_>, out: &mut Commands) -> Rect {
        egui::Panel::top("explore").frame(style::panel()).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| self.bar(ui, view, out));
        });
        egui::Panel::bottom("explore hint").resizable(false).frame(style::panel()).show(ui, |ui| {
            let tile = view.tiles.get(self.pointed_at);
            let differences = tile.map(|it| format!("{}: {}", it.name, it.differences.join(", ")));
            let differences = RichText::new(differences.unwrap_or_default()).size(12.0);
            ui.add(egui::Label::new(differences.color(Color32::WHITE)).truncate());
            ui.add(egui::Label::new(RichText::new(HINT).size(12.0)).truncate());
        });
        let (wall, scale) = (ui.available_rect_before_wrap(), ui.ctx().pixels_per_point());
        let pitch = (wall.size() - egui::Vec2::splat(GAP_POINTS)) / COLUMNS as f32;
        // In whole pixels, so that all the pictures have one size.
        let pitch = (pitch * scale).floor() / scale;
        let size = (pitch - vec2(GAP_POINTS, GAP_POINTS + CAPTION_POINTS)).max(egui::Vec2::ONE);
        for index in 0..TILES {
            let cell = vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32);
            let picture =
                Rect::from_min_size(wall.min + pitch * cell + egui::Vec2::splat(GAP_POINTS), size);
            self.tile(ui, index, picture, view, out);
        }
        wall
    }

    /// Takes its own keys, before the window's shortcuts do.
    pub fn take_keys(&mut self, context: &egui::Context, view: &View<'_>, out: &mut Commands) {
        if keys::are_taken(context) {
            return;
        }
        let is_pressed = |key| context.input_mut(|it| it.consume_key(egui::Modifiers::NONE, key));
        let moves = [
            (Key::ArrowRight, 1),
            (Key::ArrowLeft, TILES - 1),
            (Key::ArrowDown, COLUMNS),
            (Key::ArrowUp, TILES - COLUMNS),
        ];
        for (_, by) in moves.into_iter().filter(|(key, _)| is_pressed(*key)) {
            self.pointed_at = (self.pointed_at + by) % TILES;
        }
        let stray = |by: f64| (view.generation.stray + by).clamp(*STRAY.start(), *STRAY.end());
        let digits = keys::DIGITS.into_iter().zip((0..TILES).map(Exploring::Choose));
        let others = [
            (Key::Enter, Exploring::Choose(self.pointed_at)),
            (Key::S, Exploring::Star(self.pointed_at)),
            (Key::O, Exploring::Open(self.pointed_at)),
            (Key::Backspace, Exploring::Back),
            (Key::Comma, Exploring::Stray(stray(-0.15))),
            (Key::Period, Exploring::Stray(stray(0.15))),
        ];
        digits.chain(others).filter(|(key, _)| is_pressed(*key)).for_each(|it| ask(out, it.1));
    }

    fn bar(&mut self, ui: &mut Ui, view: &View<'_>, out: &mut Commands) {
        let Generation { parent, keys, stray, .. } = view.generation;
        let leave = ui.button("Leave").on_hover_text("Return to your run, as you left it (Esc)");
        out.on(leave, || Command::Act(Action::Explore));
        ui.label(
            RichText::new(format!("Explore {}", parent.preset)).size(15.0).color(style::ACCENT),
        );
        ui.add_space(6.0);
        let back = ui.add_enabled(view.depth > 0, Button::new("Back"));
        out.on(back.on_hover_text("The nine before these (Backspace)"), || {
            Command::Explore(Exploring::Back)
        });
        let others = ui.button("Nine others").on_hover_text("From the same parent (N)");
        out.on(others, || Command::Act(Action::NewSeed));
        ui.add_space(6.0);

        if style::is_narrow(ui.ctx()) {
            ui.end_row();
        }
        let label = ui.label("How far");
        let mut wanted = self.held_stray.unwrap_or(*stray);
        let slider = ui.add(egui::Slider::new(&mut wanted, STRAY).step_by(0.05).show_value(false));
        let slider = slider.labelled_by(label.id);
        self.held_stray = slider.is_pointer_button_down_on().then_some(wanted);
        if self.held_stray.is_none() && (wanted - stray).abs() > 1e-6 {
            ask(out, Exploring::Stray(wanted));
        }
        slider.on_hover_text("How far the nine are from their parent (, and .)");
        let menu = egui::containers::menu::MenuConfig::new()
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        egui::containers::menu::MenuButton::new("What varies").config(menu).ui(ui, |ui| {
            egui::ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
                for parameter in parent.declaration.parameters.iter().filter(|it| can_vary(it)) {
                    let mut varies = keys.contains(&parameter.key);
                    let choice = ui.checkbox(&mut varies, words(&parameter.key));
                    if choice.on_hover_text(&parameter.doc).changed() {
                        ask(out, Exploring::Vary(parameter.key.clone(), varies));
                    }
                }
            });
        });
        ui.add_space(6.0);

        let pause = Button::new(if view.pace.paused { "Play" } else { "Pause" });
        out.on_click(ui.add(pause.min_size(vec2(54.0, 0.0))), Action::Pause);
        bar::speed_picker(ui, view.pace, out);
        out.on_click(ui.button("Restart"), Action::Restart);
        ui.label(time_at(view.step));
    }

    fn tile(
        &mut self,
        ui: &mut Ui,
        index: usize,
        picture: Rect,
        view: &View<'_>,
        out: &mut Commands,
    ) {
        let whole = picture.with_max_y(picture.bottom() + CAPTION_POINTS);
        let caption = whole.with_min_y(picture.bottom());
        ui.painter().rect_filled(caption, 0, ui.visuals().panel_fill);
        let id = egui::Id::unique(("variation", index));
        let (response, place) = scene::show_beside(ui, (id, picture), (view.camera, false), out);
        self.places[index] = place;
        let Some(tile) = view.tiles.get(index) else {
            let place = Rect::from_center_size(picture.center(), egui::Vec2::splat(20.0));
            return egui::Spinner::new().paint_at(ui, place);
        };
        let name = format!("Variation {}", index + 1);
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &name));
        if ui.rect_contains_pointer(whole) && ui.input(|input| input.pointer.is_moving()) {
            self.pointed_at = index;
        }
        out.on(response.on_hover_cursor(egui::CursorIcon::PointingHand), || {
            Command::Explore(Exploring::Choose(index))
        });
        if let Some(trouble) = &tile.trouble {
            let (font, colour) = (egui::FontId::proportional(12.0), ui.visuals().warn_fg_color);
            let painter = ui.painter_at(picture);
            let text = painter.layout(trouble.clone(), font, colour, picture.width() - 20.0);
            let place = Align2::CENTER_CENTER.align_size_within_rect(text.size(), picture);
            painter.rect_filled(place.expand(6.0), 4, Color32::from_black_alpha(220));
            painter.galley(place.min, text, colour);
        }

        let row = egui::UiBuilder::new().max_rect(caption.shrink2(vec2(6.0, 0.0)));
        let ui = &mut ui.new_child(row.layout(Layout::right_to_left(Align::Center)));
        let open = ui.small_button("Open").on_hover_text("Make it the window's run (O)");
        out.on(open.accessible_name(format!("Open {}", index + 1)), || {
            Command::Explore(Exploring::Open(index))
        });
        let command = view.starred.get(&tile.name);
        let star =
            star_button(ui, command.is_some()).accessible_name(format!("Star {}", index + 1));
        match command {
            Some(command) => {
                if star.on_hover_text(format!("Click to copy:\n{command}")).clicked() {
                    ui.ctx().copy_text(command.clone());
                }
            }
            None => {
                let star = star.on_hover_text("Keep it as a preset, with this picture (S)");
                out.on(star, || Command::Explore(Exploring::Star(index)));
            }
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.shrink_clip_rect(ui.max_rect());
            ui.colored_label(Color32::WHITE, format!("{}  {}", index + 1, tile.name));
            // The line under the wall has them all.
            let font = egui::FontId::proportional(11.0);
            for difference in &tile.differences {
                let text =
                    ui.painter().layout_no_wrap(difference.clone(), font.clone(), style::TEXT);
                if text.size().x > ui.available_width() {
                    break;
                }
                ui.label(RichText::new(difference).font(font.clone()).weak());
            }
        });
        if index == self.pointed_at {
            let outline = Stroke::new(2.0, style::ACCENT);
            ui.painter().rect_stroke(whole, 2, outline, egui::StrokeKind::Outside);
        }
    }
}
