//! The interface: a bar along the top, the timeline below, a side panel of tabs, and cards over the
//! world.
//!
//! Each panel gets a `View` of the state that it shows, keeps only its own choices, and asks for
//! everything else with [commands](crate::app::command). A new tab is a variant of [`Tab`], a file
//! here, and a field of [`Views`].

pub mod bar;
pub mod branches;
pub mod cell;
mod clearing;
mod clip;
mod dialogs;
pub mod earlier;
pub mod editor;
pub mod explore;
pub mod families;
pub mod graphs;
mod highlighting;
pub mod inspector;
mod keys;
pub mod lab;
mod lab_plots;
mod large;
mod links;
pub mod look;
mod map_dialog;
mod minimap;
mod muller;
mod network;
pub mod overlays;
mod parameters;
mod pedigree;
pub mod performance;
pub mod scene;
mod share;
pub mod shelf;
mod side;
mod stroke;
pub mod style;
pub mod text;
mod textures;
mod time_axis;
pub mod timeline;
pub mod world;
pub mod worlds;

pub use bar::Tab;
use egui::{Align2, Rect, Ui};
use glam::{UVec2, Vec2};
use style::CARD_GAP;

use super::command::{Command, Commands};
use super::lab::Lab;
use super::preferences::Preferences;

pub struct Views<'a> {
    pub worlds: worlds::View<'a>,
    pub editor: editor::View<'a>,
    pub shelf: shelf::View<'a>,
    pub bar: bar::View<'a>,
    pub timeline: timeline::View<'a>,
    pub scene: scene::View<'a>,
    pub compared: Option<&'a branches::Compared<'a>>,
    /// While it is open, it takes the place of all but the dialogs and the notices.
    pub explore: Option<explore::View<'a>>,
    pub graphs: graphs::View<'a>,
    pub families: families::View<'a>,
    pub world: world::View<'a>,
    pub look: look::View<'a>,
    pub lab: lab::View<'a>,
    pub performance: performance::View<'a>,
    pub inspector: inspector::View<'a>,
    pub cell: Option<cell::View<'a>>,
    pub overlays: overlays::View<'a>,
}

/// The state of the interface itself.
pub struct Panels {
    /// With none, the side panel is closed.
    pub tab: Option<Tab>,
    pub are_hidden: bool,
    pub shows_welcome: bool,
    pub preferences: Preferences,
    pub browser: worlds::WorldPicker,
    editor: editor::EditorTab,
    textures: textures::Textures,
    pub dialogs: dialogs::Dialogs,
    pub pointer: scene::PointerState,
    /// The corner and the size of the world's picture in the window, in pixels.
    pub picture: (UVec2, UVec2),
    /// The corner of another branch's picture, which has the same size.
    pub second_picture: Option<UVec2>,
    pub wall: explore::Wall,
    /// The corner and the size of the minimap, while it shows.
    pub minimap: Option<(UVec2, UVec2)>,
    /// The pixel of the picture at which a creature shows between the cards.
    pub clearing: Vec2,
    pub world: world::WorldTab,
    time_axis: time_axis::TimeAxis,
    graphs: graphs::Graphs,
    families: families::FamiliesTab,
    inspector: inspector::Inspector,
    lab: lab::LabTab,
    occupancy: Option<egui::TextureHandle>,
}

impl Default for Panels {
    fn default() -> Self {
        Self {
            tab: Some(Tab::Graphs),
            are_hidden: false,
            shows_welcome: true,
            preferences: Default::default(),
            browser: Default::default(),
            editor: Default::default(),
            textures: Default::default(),
            dialogs: Default::default(),
            pointer: Default::default(),
            picture: (UVec2::ZERO, UVec2::ONE),
            second_picture: None,
            wall: Default::default(),
            minimap: None,
            clearing: Vec2::ZERO,
            world: Default::default(),
            time_axis: Default::default(),
            graphs: Default::default(),
            families: Default::default(),
            inspector: Default::default(),
            lab: Default::default(),
            occupancy: None,
        }
    }
}

impl Panels {
    pub fn adopt(&mut self, preferences: Preferences) {
        self.tab = preferences.tab.as_deref().and_then(Tab::named);
        self.pointer.brush_points = preferences.brush_points.clamp(5.0, 250.0);
        (self.shows_welcome, self.preferences) = (!preferences.has_got_it, preferences);
    }

    /// As they are now.
    pub fn preferences(&mut self) -> &Preferences {
        self.preferences.tab = self.tab.map(|tab| format!("{tab:?}"));
        self.preferences.brush_points = self.pointer.brush_points;
        &self.preferences
    }

    pub fn open_editor(&mut self) {
        (self.tab, self.are_hidden, self.editor.wants_focus) = (Some(Tab::Editor), false, true);
    }

    pub fn open_parameters(&mut self) {
        (self.tab, self.are_hidden) = (Some(Tab::World), false);
        self.world.parameters.wants_focus = true;
    }

    pub fn toggle_width(&mut self) {
        side::toggle_width(&mut self.preferences, self.tab);
    }

    /// Drops what was worked out for a run that has been replaced.
    pub fn forget_run(&mut self) {
        self.world.forget_run();
        (self.time_axis, self.families) = Default::default();
    }

    pub fn shows_performance(&self) -> bool {
        self.tab == Some(Tab::Performance) && !self.are_hidden
    }

    pub fn show(&mut self, ui: &mut Ui, views: &Views<'_>, lab: &mut Lab) -> Commands {
        let (context, mut commands) = (&ui.ctx().clone(), Commands::default());
        let (out, had_menu) = (&mut commands, egui::Popup::is_any_open(context));
        if let Some(view) = &views.explore {
            self.show_wall(ui, view, views, out);
            return commands;
        }
        let is_asking = self.dialogs.is_asking() || self.browser.is_open;
        if self.tab == Some(Tab::Editor) && !self.are_hidden && !is_asking {
            self.editor.take_keys(context, &views.editor);
        }
        keys::take(context, is_asking, views.scene.tools.len(), &mut self.pointer, out);
        if let Some(path) = context.input(|i| Some(i.raw.dropped_files.first()?.path().to_owned()))
        {
            out.push(Command::Open(path, false));
        }
        if !self.are_hidden {
            let bar = egui::Panel::top("bar").frame(style::panel());
            bar.show(ui, |ui| bar::show(ui, &views.bar, &mut self.tab, out));
            if let Some(tab) = self.tab {
                let mut preferences = self.preferences.clone();
                side::show(ui, tab, &mut preferences, |ui| {
                    let scroll = egui::ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false);
                    match tab {
                        // Its text scrolls between its buttons and its status.
                        Tab::Editor => self.side_panel(ui, tab, views, lab, out),
                        _ => scroll.show(ui, |ui| self.side_panel(ui, tab, views, lab, out)).inner,
                    }
                });
                self.preferences = preferences;
            }
            let below = egui::Panel::bottom("timeline").resizable(false).frame(style::panel());
            below
                .exact_size(timeline::points(&views.timeline))
                .show(ui, |ui| timeline::show(ui, &views.timeline, out));
        }
        let scene = ui.available_rect_before_wrap();
        let halves = views.compared.map(|_| branches::halves(scene, context.pixels_per_point()));
        let own = halves.map_or(scene, |halves| halves[0]);
        self.picture = self.pointer.show(ui, own, &views.scene, out);
        self.second_picture = halves.map(|[_, half]| {
            let camera = (views.scene.camera, views.scene.follows);
            scene::show_beside(ui, (egui::Id::unique("other world"), half), camera, out).1.0
        });
        let captioned = views.compared.zip(halves).filter(|_| !self.are_hidden);
        let top = captioned.map(|(compared, halves)| compared.captions(context, halves, out));
        self.shows_welcome &= !out.0.iter().any(|command| matches!(command, Command::Pick(..)));
        self.cards(context, [scene.with_min_y(top.unwrap_or(scene.top())), own], views, out);
        self.browser.show(context, &views.worlds, &mut self.textures, out);
        self.dialogs.show(context, &views.overlays.interaction.guide, views.overlays.earlier, out);
        if had_menu {
            keys::finish_menu(context);
        }
        keys::note_focus(context);
        let clear = if views.scene.follows { clearing::find(context, own) } else { own.center() };
        let offset = (clear - own.center()) * context.pixels_per_point();
        self.clearing = self.picture.1.as_vec2() / 2.0 + Vec2::new(offset.x, offset.y);
        commands
    }

    fn show_wall(
        &mut self,
        ui: &mut Ui,
        view: &explore::View<'_>,
        views: &Views<'_>,
        out: &mut Commands,
    ) {
        let (context, is_asking) = (&ui.ctx().clone(), self.dialogs.is_asking());
        let had_menu = egui::Popup::is_any_open(context);
        if !is_asking && !self.dialogs.shows_help {
            self.wall.take_keys(context, view, out);
        }
        keys::take(context, is_asking, 0, &mut self.pointer, out);
        let wall = self.wall.show(ui, view, out);
        overlays::notices(context, wall.shrink(4.0 * CARD_GAP), &views.overlays, out);
        self.dialogs.show(context, &views.overlays.interaction.guide, views.overlays.earlier, out);
        if had_menu {
            keys::finish_menu(context);
        }
    }

    fn side_panel(
        &mut self,
        ui: &mut Ui,
        tab: Tab,
        views: &Views<'_>,
        lab: &mut Lab,
        out: &mut Commands,
    ) {
        match tab {
            Tab::Graphs => self.graphs.show(ui, &mut self.time_axis, &views.graphs, out),
            Tab::Families => self.families.show(ui, &mut self.time_axis, &views.families, out),
            Tab::World => self.world.show(ui, &views.world, out),
            Tab::Editor => self.editor.show(ui, &views.editor, out),
            Tab::Shelf => shelf::show(ui, &views.shelf, &mut self.textures, out),
            Tab::Look => look::show(ui, &views.look, out),
            Tab::Lab => self.lab.show(ui, lab, views.lab, out),
            Tab::Performance => performance::show(ui, &views.performance, &mut self.occupancy, out),
        }
    }

    /// Each card takes its place out of the room that is left, so none covers another. The minimap
    /// stays within the present branch's `own` picture.
    fn cards(
        &mut self,
        context: &egui::Context,
        [scene, own]: [Rect; 2],
        views: &Views<'_>,
        out: &mut Commands,
    ) {
        let (mut room, view) = (scene.shrink(CARD_GAP), &views.overlays);
        overlays::progress(context, room, view);
        self.minimap = None;
        if self.are_hidden {
            overlays::notices(context, room, view, out);
            return;
        }
        let corner = room.intersect(own.shrink(CARD_GAP));
        let minimap =
            minimap::show(context, corner, views.scene.camera, self.picture.1.as_vec2(), out);
        self.minimap = minimap.map(|(_, place)| place);
        let beside = minimap.map_or(room, |(map, _)| room.with_max_x(map.left() - CARD_GAP));
        room.max.y = minimap.map_or(room.max.y, |(map, _)| map.top() - CARD_GAP);
        if !view.interaction.tools.is_empty() || self.pointer.creature.is_some() {
            let place = (beside, Align2::LEFT_BOTTOM);
            let tools = style::card(context, "tools", place, 900.0, |ui| {
                overlays::tools(ui, view, &mut self.pointer)
            });
            room.max.y = tools.map_or(room.max.y, |card| room.max.y.min(card.top() - CARD_GAP));
        }
        // A resting pointer would cover a followed creature with the cards of those that pass.
        if self.pointer.inspected.is_some() && !views.scene.follows {
            inspector::hover_card(context, room, &views.inspector);
            views.cell.iter().for_each(|cell| cell.hover_card(context, room));
        }
        if let Some(cell) = &views.cell {
            cell.outline(context, &views.scene.camera, self.picture);
            self.inspector.show_cell(context, &mut room, cell, out);
        }
        self.inspector.show(context, &mut room, &views.inspector, out);
        if view.colouring.field.is_some() || view.colouring.lit.is_some() {
            self.shows_welcome = false;
            let legend = style::card(context, "legend", (room, Align2::LEFT_TOP), 600.0, |ui| {
                overlays::legend(ui, view, out)
            });
            room.min.y = legend.map_or(room.min.y, |card| card.bottom() + CARD_GAP);
        }
        if let Some(card) = overlays::notices(context, room, view, out) {
            room.max.y = card.top() - CARD_GAP;
        }
        // After the notices, which must never be left without room.
        self.inspector.show_network(context, &mut room, &views.inspector);
        if self.shows_welcome {
            // In a small picture the tips would hide the world that they are about.
            let has_tips = scene.width() > 700.0 && scene.height() > 480.0;
            style::card(context, "welcome", (room, Align2::LEFT_TOP), 290.0, |ui| {
                self.shows_welcome = overlays::welcome(ui, view, has_tips, out);
                self.preferences.has_got_it |= !self.shows_welcome;
            });
        }
    }
}
