//! Shows each panel what it needs, and carries out the commands that come back.

use super::branching::compared;
use super::exploring::wall_view;
use super::state::Shell;
use crate::app::export::Export;
use crate::app::minimap::REDRAW_EVERY;
use crate::app::panels::text::Legend;
use crate::app::panels::{
    Views, bar, cell, earlier, editor, families, graphs, inspector, lab, look, overlays,
    performance, scene, shelf, style, timeline, world, worlds,
};
use crate::app::presentation::colour_fields;
use crate::app::session::Session;
use crate::scenario::Scenario;

impl Shell {
    pub fn interface(&mut self, ui: &mut egui::Ui) {
        self.notices.expire();
        self.sync_editor();
        if self.draft.scenario.model != self.scenario().model && !self.requests.owes_first_run {
            self.draft.scenario =
                Scenario { seed: self.draft.scenario.seed, ..self.scenario().clone() };
        }
        let (fields, destination) = (colour_fields(&self.session), self.destination());
        let (session, simulation) = (&self.session, &self.session.simulation);
        let (scenario, census, interaction) =
            (simulation.scenario(), &session.census, session.interaction());
        let (history, has_tree) = (simulation.history(), simulation.has_tree());
        let colour = |index| interaction.species_colours[index % interaction.species_colours.len()];
        let species = (0..census.species.len())
            .map(|i| (session.species_name(i).to_owned(), style::colour(colour(i))));
        let species = &Legend(species.collect());
        let (selection, colouring) =
            (session.probe.selection.as_ref(), &self.presentation.look.colouring);
        let earlier = earlier::View { held: &self.earlier, autosave: &self.files.autosave };
        let compared = compared(self.comparison.as_ref(), &self.branches, session);
        let compared = compared.as_ref();
        let other = self.comparison.as_ref().and_then(|comparison| comparison.other.as_deref());
        let replay = |it: &Session| it.seeking.map(|[a, b]| (it.step.saturating_sub(a), b - a));
        let document = self.editor.as_ref().map(|editor| &editor.document);
        let file_name = document.and_then(|document| document.file.as_ref()?.file_name());
        let views = Views {
            compared,
            explore: wall_view(&self.explore),
            worlds: worlds::View { running: &scenario.preset, store: &self.store, earlier },
            editor: editor::View {
                world: scenario.world(),
                editor: self.editor.as_ref(),
                is_applying: self.requests.task().into_iter().chain(self.files.tasks()).count() > 0,
                is_applied: document.map(|document| &*document.text) == self.running_text(),
            },
            shelf: shelf::View {
                shelf: &self.shelf,
                store: &self.store,
                world: scenario.world(),
                has_selection: selection.is_some(),
            },
            bar: bar::View {
                preset: file_name.and_then(|name| name.to_str()).unwrap_or(&scenario.preset),
                has_draft: self.editor.as_ref().is_some_and(|editor| editor.is_draft),
                export: self.export.as_ref().map(Export::progress),
                pace: self.pace,
                step: session.step,
                population: session.population,
                has_agents: census.has_agents(),
                generation: census.generation,
                day: interaction.day,
                frame_rate: self.frames.frames_per_second(),
                speed: session.playback.speed,
                adapter: self.gpu.adapter(),
                is_recording: self.recorder.is_recording(),
            },
            timeline: timeline::View {
                span: [session.timeline.origin.step(), session.timeline.end.max(destination)],
                step: destination,
                events: &scenario.events,
                branches: &self.branches,
                compared: compared.map(|compared| compared.number),
                can_undo: scenario.events.last_by_hand().is_some()
                    || self.earlier.chosen(None).is_some(),
                can_redo: !self.earlier.undone.is_empty(),
                extinctions: &history.extinctions,
                census,
                species,
            },
            scene: scene::View {
                camera: session.camera,
                follows: session.follows,
                has_selection: selection.is_some(),
                tools: &interaction.tools,
                agents: session.agents(),
                stands_on_ground: simulation.has_ground(),
            },
            graphs: graphs::View {
                history,
                census,
                species,
                compared,
                measure_colours: &interaction.measure_colours,
                globals: self.session.simulation.global_layout(),
            },
            families: families::View {
                history,
                census,
                lit: self.presentation.lit_family,
                has_tree,
                agents: session.agents(),
                colour_field: colouring.field.as_deref(),
            },
            world: world::View {
                running: scenario,
                seed: session.timeline.origin.scenario.seed,
                draft: &self.draft.scenario,
                waiting: self.requests.settings().collect(),
                fitting: self.draft.fitting_population(),
                room: self.gpu.room,
                species,
                watched: self.files.watched.as_ref().map(|watched| &*watched.path),
                earlier,
            },
            look: look::View {
                look: &self.presentation.look,
                fields,
                has_species: species.0.len() > 1,
                is_luminous: simulation.view().is_luminous(),
                has_kills: interaction.kills.is_some(),
                has_sound: self.presentation.speaker.is_some(),
                is_recording: self.recorder.is_recording(),
                folder: &self.files.folder,
            },
            lab: lab::View {
                scenario,
                census,
                step: session.step,
                species_names: interaction.species_names,
                arms: compared.filter(|it| it.is_control).map(|it| [it.history, history]),
            },
            performance: performance::View {
                gpu: &self.gpu,
                bytes: simulation.gpu_bytes(),
                keyframes: (session.timeline.keyframes.0.len(), session.timeline.keyframes.bytes()),
                census,
                frames: &self.frames,
                parts: simulation.step_parts(),
                occupancy: session.occupancy.as_ref(),
            },
            inspector: inspector::View {
                agents: session.agents(),
                species,
                census,
                colour_field: colouring.field.as_deref(),
                network: interaction.network.as_ref(),
                selection,
                pointed_at: session.probe.pointed_at.as_ref(),
                family: selection.and_then(|selection| selection.family_in(census)),
                is_lit: colouring.lit.is_some(),
                follows: session.follows,
                has_tree,
            },
            cell: interaction.lattice.as_ref().map(|lattice| cell::View {
                lattice,
                pointed_at: session
                    .cells
                    .pointed_at
                    .as_ref()
                    .filter(|_| session.probe.pointed_at.is_none()),
                selected: session
                    .cells
                    .selected
                    .as_ref()
                    .filter(|_| session.cells.selected_place.is_some()),
                tools: &interaction.tools,
            }),
            overlays: overlays::View {
                world: scenario.world(),
                interaction,
                species,
                colouring,
                lit_family: self.presentation.lit_family.and_then(|id| history.families.get(&id)),
                notices: &self.notices.shown,
                differing_file: self.differing_file(),
                tasks: self.requests.task().into_iter().chain(self.files.tasks()).collect(),
                run_ahead: session.run_ahead().map(|until| (session.step, until)),
                replay: replay(session).or(other.and_then(replay)),
                earlier,
            },
        };
        let before = (self.panels.picture.1.as_vec2(), self.panels.second_picture.is_some());
        let commands = self.panels.show(ui, &views, &mut self.lab).0;
        self.fit_wall();
        if before.1 != self.panels.second_picture.is_some() {
            self.keep_scale(before.0);
        }
        if !commands.is_empty() {
            ui.ctx().request_repaint();
        }
        commands.into_iter().for_each(|command| self.apply(command));
        self.keep_preferences(ui.ctx());
        self.move_camera(ui.ctx());
        self.presentation.fit_colours(&self.session, self.pace.paused);
    }

    fn move_camera(&mut self, context: &egui::Context) {
        if std::mem::take(&mut self.session.is_unframed) {
            self.frame_first_view();
        }
        let (session, viewport) = (&mut self.session, self.panels.picture.1.as_vec2());
        let seconds = context.input(|input| input.stable_dt.min(0.25));
        if session.follow(seconds, self.panels.clearing, viewport) {
            context.request_repaint();
        }
        session.minimap.place = self.panels.minimap;
        if session.minimap.place.is_some() && session.minimap.is_stale {
            context.request_repaint_after(REDRAW_EVERY);
        }
    }
}
