//! The browser of worlds: a card with a picture for each preset, recent file and draft.

use std::collections::HashMap;

use egui::{Align, Color32, CornerRadius, FontId, Key, Layout, Modifiers, Rect, RichText, Sense};
use egui::{Ui, vec2};

use super::textures::Textures;
use super::{earlier, style};
use crate::app::command::{Action, Command, Commands};
use crate::app::editor::{DRAFTS, Document};
use crate::app::library::{self, Choice};
use crate::app::pictures;
use crate::app::store::Store;
use crate::job::Job;
use crate::scenario::Scenario;
use crate::worlds::WORLDS;

/// The least width of a card.
const CARD_POINTS: f32 = 205.0;
/// Under its picture.
const TEXT_POINTS: f32 = 74.0;
const GAP_POINTS: f32 = 10.0;
const SECTIONS: [&str; 3] = ["Yours", "Worlds", "Variations"];

pub struct View<'a> {
    /// The name of the running preset.
    pub running: &'a str,
    pub store: &'a Store,
    pub earlier: earlier::View<'a>,
}

struct Card {
    /// An index into [`SECTIONS`].
    section: usize,
    title: String,
    sentence: String,
    /// The file's folder, or nothing.
    hint: String,
    /// The name of a preset, or of a record in the store.
    picture: String,
    choice: Choice,
    /// What its second button says, if it has a text to edit.
    edit: Option<&'static str>,
}

fn cards(store: &Store) -> Vec<Card> {
    let title = |path: &std::path::Path| path.file_name().unwrap_or_default().display().to_string();
    let drafts = store.records::<Document>(DRAFTS).into_iter().map(|(key, draft)| Card {
        section: 0,
        title: match draft.copy {
            0 => format!("{}, edited", title(draft.name.as_ref())),
            copy => format!("{} ({}), edited", title(draft.name.as_ref()), u64::from(copy) + 1),
        },
        sentence: match draft.file {
            Some(_) => "With your edits since you last saved it".to_owned(),
            None => "Your edits, which are not in a file yet".to_owned(),
        },
        hint: draft.file.map(|file| file.display().to_string()).unwrap_or_default(),
        picture: title(draft.name.as_ref()).trim_end_matches(".wgsl").to_owned(),
        choice: Choice::Draft(key),
        edit: None,
    });
    let files = library::recent(store).into_iter().map(|(key, file)| Card {
        section: 0,
        title: title(&file.path),
        sentence: file.description,
        hint: file.path.display().to_string(),
        picture: key,
        edit: file.path.extension().is_some_and(|end| end == "wgsl").then_some("Edit"),
        choice: Choice::File(file.path),
    });
    let presets = WORLDS.iter().flat_map(|world| {
        world.presets.iter().map(|&(name, _)| Card {
            section: if name == world.name { 1 } else { 2 },
            title: name.to_owned(),
            sentence: String::new(),
            hint: String::new(),
            picture: pictures::of_preset(name).map_or(world.name, |_| name).to_owned(),
            choice: Choice::Preset(name),
            edit: world.text().map(|_| "Copy and edit"),
        })
    });
    let mut all: Vec<_> = drafts.chain(files).chain(presets).collect();
    all.sort_by_key(|card| card.section);
    all
}

#[derive(Default)]
pub struct WorldPicker {
    pub is_open: bool,
    /// Listed when it opens.
    cards: Vec<Card>,
    search: String,
    shows_all_yours: bool,
    /// The card that Enter opens, as its row and column.
    marked: Option<[usize; 2]>,
    /// Reading every world's file takes a moment.
    reading: Option<Job<HashMap<&'static str, String>>>,
    sentences: HashMap<&'static str, String>,
}

impl WorldPicker {
    pub fn show(
        &mut self,
        context: &egui::Context,
        view: &View<'_>,
        textures: &mut Textures,
        out: &mut Commands,
    ) {
        if !self.is_open {
            return self.cards.clear();
        }
        if self.cards.is_empty() {
            (self.cards, self.search, self.marked) = (cards(view.store), String::new(), None);
        }
        self.read_sentences(context);
        let frame = style::card_frame().fill(context.global_style().visuals.panel_fill);
        let modal = egui::Modal::new(egui::Id::unique("worlds")).frame(frame.inner_margin(14));
        let shown = modal.show(context, |ui| {
            let size = (context.content_rect().size() - vec2(52.0, 52.0)).min(vec2(1380.0, 1200.0));
            ui.set_min_size(size);
            ui.set_max_size(size);
            let keys = self.take_keys(ui);
            self.header(ui, view, out);
            ui.add_space(4.0);
            let scroll = egui::ScrollArea::vertical().auto_shrink(false);
            scroll.show(ui, |ui| self.grid(ui, view, keys, textures, out));
        });
        let is_choice = |command: &Command| {
            matches!(command, Command::Choose(..) | Command::Open(..) | Command::Act(Action::Open))
        };
        self.is_open = !shown.should_close() && !out.0.iter().any(is_choice);
    }

    fn read_sentences(&mut self, context: &egui::Context) {
        if self.sentences.is_empty() {
            let read = async move |_: &_| {
                let mut sentences = HashMap::new();
                for name in Scenario::preset_names() {
                    sentences.insert(name, Scenario::preset(name)?.description);
                    crate::platform::breathe().await;
                }
                Ok(sentences)
            };
            let read = self.reading.get_or_insert_with(|| Job::start(read)).poll();
            self.sentences = read.and_then(Result::ok).unwrap_or_default();
            context.request_repaint_after_secs(0.1);
        }
    }

    /// The rows and the columns that the arrows move by, and Enter's modifiers if it was pressed.
    /// The search has the focus, so they are taken before it sees them.
    fn take_keys(&self, ui: &Ui) -> ([isize; 2], Option<Modifiers>) {
        if !ui.memory(|memory| memory.focused().is_none_or(|id| id == Self::search_id())) {
            return ([0, 0], None);
        }
        ui.input_mut(|input| {
            let mut count = |key| input.count_and_consume_key(Modifiers::NONE, key) as isize;
            let moves = [
                count(Key::ArrowDown) - count(Key::ArrowUp),
                count(Key::ArrowRight) - count(Key::ArrowLeft),
            ];
            let mut ways = [Modifiers::COMMAND, Modifiers::NONE].into_iter();
            (moves, ways.find(|modifiers| input.consume_key(*modifiers, Key::Enter)))
        })
    }

    fn search_id() -> egui::Id {
        egui::Id::unique("search of the worlds")
    }

    fn header(&mut self, ui: &mut Ui, view: &View<'_>, out: &mut Commands) {
        ui.horizontal(|ui| {
            let is_narrow = style::is_narrow(ui.ctx());
            if !is_narrow {
                ui.label(RichText::new("Choose a world").size(18.0).color(style::ACCENT));
            }
            let search = egui::TextEdit::singleline(&mut self.search).id(Self::search_id());
            let (hint, width) =
                if is_narrow { ("Search", 60.0) } else { ("Search, or use the arrows", 170.0) };
            let search = ui.add(search.hint_text(hint).desired_width(width));
            if search.changed() {
                self.marked = (!self.search.trim().is_empty()).then_some([0, 0]);
            }
            if ui.memory(|memory| memory.focused().is_none()) {
                search.request_focus();
            }
            search.accessible_name("Search the worlds");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("Close").clicked() {
                    ui.close();
                }
                out.on_click(ui.button("Open a file"), Action::Open);
                let new = ui.button("New world").on_hover_text("A small flock, to edit");
                out.on(new, || Command::Choose(Choice::Starter, true));
                if ui.available_width() > 190.0 {
                    earlier::resume_button(ui, view.earlier, out);
                }
            });
        });
    }

    fn sentence<'a>(&'a self, card: &'a Card) -> &'a str {
        match card.choice {
            Choice::Preset(name) => self.sentences.get(name).unwrap_or(&card.sentence),
            _ => &card.sentence,
        }
    }

    /// The places of the cards that the search leaves. Those that it names come before the others.
    fn found(&self) -> Vec<usize> {
        let search = self.search.to_lowercase();
        let has_all = |text: &str| search.split_whitespace().all(|word| text.contains(word));
        let is_found = |place: &usize| {
            let card = &self.cards[*place];
            has_all(&format!("{} {}", card.title, self.sentence(card)).to_lowercase())
        };
        let mut found: Vec<_> = (0..self.cards.len()).filter(is_found).collect();
        found.sort_by_cached_key(|place| {
            let title = self.cards[*place].title.to_lowercase();
            (!title.starts_with(search.trim()), !has_all(&title))
        });
        found
    }

    fn grid(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        ([down, right], entered): ([isize; 2], Option<Modifiers>),
        textures: &mut Textures,
        out: &mut Commands,
    ) {
        let across = ui.available_width() + GAP_POINTS;
        let columns = ((across / (CARD_POINTS + GAP_POINTS)) as usize).max(2);
        let width = (across / columns as f32 - GAP_POINTS).floor();
        let (found, is_search) = (self.found(), !self.search.trim().is_empty());
        let section = |place: &usize| (!is_search).then_some(self.cards[*place].section);
        let yours = found.iter().filter(|place| section(place) == Some(0)).count();
        let rows: Vec<&[usize]> = (found.chunk_by(|a, b| section(a) == section(b)))
            .flat_map(|cards| {
                let is_cut = section(&cards[0]) == Some(0) && !self.shows_all_yours;
                cards.chunks(columns).take(if is_cut { 1 } else { usize::MAX })
            })
            .collect();
        let Some(last_row) = rows.len().checked_sub(1) else {
            return drop(ui.weak("No world has those words."));
        };
        let has_moved = [down, right] != [0, 0];
        let moved = |[row, column]: [usize; 2]| {
            let row = row.saturating_add_signed(down).min(last_row);
            [row, column.saturating_add_signed(right).min(rows[row].len() - 1)]
        };
        let marked = self.marked.map(moved).or(has_moved.then_some([0, 0]));

        ui.spacing_mut().item_spacing = vec2(GAP_POINTS, GAP_POINTS);
        let (mut heading, mut shows_all) = (None, self.shows_all_yours);
        for (row, places) in rows.iter().enumerate() {
            let own = section(&places[0]);
            if let Some(own) = own.filter(|_| std::mem::replace(&mut heading, own) != own) {
                ui.horizontal(|ui| {
                    ui.label(RichText::new(SECTIONS[own]).size(14.0).color(Color32::WHITE));
                    if own == 0 && yours > columns {
                        ui.toggle_value(&mut shows_all, format!("Show all {yours}"));
                    }
                });
            }
            ui.horizontal(|ui| {
                for (column, card) in places.iter().map(|place| &self.cards[*place]).enumerate() {
                    let is_marked = marked == Some([row, column]);
                    let rect = self.card(ui, card, view, (width, is_marked), textures, out);
                    if is_marked && has_moved {
                        ui.scroll_to_rect(rect.expand(30.0), None);
                    }
                    if let Some(modifiers) = entered.filter(|_| is_marked) {
                        let edits = modifiers.command && card.edit.is_some();
                        out.push(Command::Choose(card.choice.clone(), edits));
                    }
                }
            });
        }
        (self.marked, self.shows_all_yours) = (marked, shows_all);
    }

    fn card(
        &self,
        ui: &mut Ui,
        card: &Card,
        view: &View<'_>,
        (width, is_marked): (f32, bool),
        textures: &mut Textures,
        out: &mut Commands,
    ) -> Rect {
        let shape = pictures::CARD_PIXELS.as_vec2();
        let height = (width * shape.y / shape.x).round();
        let (rect, response) =
            ui.allocate_exact_size(vec2(width, height + TEXT_POINTS), Sense::CLICK);
        let info = || egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &card.title);
        response.widget_info(info);
        ui.ctx()
            .accesskit_node_builder(response.id, |node| node.set_description(self.sentence(card)));
        if response.clicked() {
            out.push(Command::Choose(card.choice.clone(), false));
        }
        if !ui.is_rect_visible(rect) {
            return rect;
        }
        let is_lit = is_marked || response.contains_pointer();
        let widgets = &ui.visuals().widgets;
        let fill = if is_lit {
            widgets.open.bg_fill
        } else {
            widgets.inactive.bg_fill.gamma_multiply(0.55)
        };
        ui.painter().rect_filled(rect, 6, fill);
        let picture = rect.with_max_y(rect.top() + height);
        let file = view.store.picture(&card.picture).or_else(|| pictures::of_preset(&card.picture));
        let corners = CornerRadius { nw: 6, ne: 6, sw: 0, se: 0 };
        textures.paint(ui, (picture, corners), &card.picture, file);

        let is_running = matches!(card.choice, Choice::Preset(name) if name == view.running);
        let (sentence, mut at) = (self.sentence(card), picture.left_bottom() + vec2(8.0, 5.0));
        let title = if is_running { style::ACCENT } else { Color32::WHITE };
        let mut is_cut = false;
        for (text, size, colour, rows) in
            [(&*card.title, 13.5, title, 1), (sentence, 11.5, style::TEXT, 3)]
        {
            let font = FontId::proportional(size);
            let mut job =
                egui::text::LayoutJob::simple(text.to_owned(), font, colour, width - 16.0);
            job.wrap.max_rows = rows;
            let galley = ui.painter().layout_job(job);
            let below = at + vec2(0.0, galley.size().y + 3.0);
            is_cut |= galley.elided;
            ui.painter().galley(std::mem::replace(&mut at, below), galley, colour);
        }
        if is_lit || is_running {
            let stroke = (if is_lit { 2.0 } else { 1.0 }, style::ACCENT);
            ui.painter().rect_stroke(rect, 6, stroke, egui::StrokeKind::Inside);
        }
        if is_cut || !card.hint.is_empty() {
            response.on_hover_text(format!("{sentence}\n{}", card.hint).trim());
        }
        if let Some(text) = card.edit.filter(|_| is_lit) {
            let corner = egui::UiBuilder::new().id_salt(&card.title).max_rect(picture.shrink(7.0));
            let mut corner = ui.new_child(corner.layout(Layout::right_to_left(Align::Max)));
            let button = corner.add(egui::Button::new(text).sense(Sense::CLICK));
            let keys = ui.ctx().format_shortcut(&super::editor::APPLY);
            let button =
                button.on_hover_text(format!("Opens it with its rules beside it ({keys})"));
            out.on(button, || Command::Choose(card.choice.clone(), true));
        }
        rect
    }
}
