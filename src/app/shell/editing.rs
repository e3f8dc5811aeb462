//! Keeps the editor on the running world's text, and gives the world what has been typed.
//!
//! A world that has a file takes its rules only from there, so the editor saves the file and the
//! window reloads it. Any other takes them directly.

use std::path::{Path, PathBuf};

use super::request::Request;
use super::request::{Edit, Effect};
use super::state::Shell;
use crate::app::editor::{Document, Editor, Order};
use crate::app::files::{FileOutcome, Written};
use crate::app::notices::Subject;
use crate::app::saving::Purpose;
use crate::app::watched::Watched;
use crate::error::Result;
use crate::files;
use crate::inputs::{Inputs, decode};
use crate::job::Job;
use crate::scenario::{Change, Scenario};
use crate::simulation::Source;
use crate::worlds::file::MAX_FILE_BYTES;

fn read(file: &Path) -> Result<String> {
    Inputs::Disk.text(file, MAX_FILE_BYTES)
}

/// Unless the file holds something new. It keeps the line endings that it has.
fn write(file: &Path, Document { base, text, .. }: Document) -> Result<Written> {
    let old = if files::exists(file) { Inputs::Disk.bytes(file, MAX_FILE_BYTES)? } else { vec![] };
    let rival = decode(&old).map_err(|error| error.at(file.display()))?;
    if !["", &base, &text].contains(&rival.as_str()) {
        return Ok(Written::Rival(rival));
    }
    let ending = if old.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
    files::write_whole(file, |out| out.write_all(text.replace('\n', ending).as_bytes()))?;
    Ok(Written::Saved(text))
}

impl Shell {
    /// The text of the running world, unless that is written in Rust.
    pub(super) fn running_text(&self) -> Option<&str> {
        Some(self.scenario().model.file()?.text())
    }

    /// Opens the editor anew when the window has gone to another world or file.
    pub(super) fn sync_editor(&mut self) {
        let running = self.session.simulation.scenario();
        let open = self.files.watched.as_ref().map(|open| &open.scenario);
        let source = open.filter(|open| open.world_path.is_some()).unwrap_or(running);
        let path = open.and(source.world_path.as_deref());
        let Some(rules) = source.model.file() else { return self.editor = None };
        let name = &rules.origin.shown_path;
        let is_it =
            |it: &&mut Editor| it.document.name == *name && it.opened_from.as_deref() == path;
        match self.editor.as_mut().filter(is_it) {
            Some(editor) if path.is_none() && editor.document.base != rules.text() => {
                editor.follow(rules.text());
                editor.keep_in(&mut self.store);
            }
            Some(_) => {}
            None => {
                let text = path.and_then(|path| read(path).ok()).unwrap_or(rules.text().to_owned());
                let file = path.map(files::absolute);
                let (name, base) = (name.clone(), text.clone());
                let mut document = Document { name, file, base, text, copy: 0 };
                // A built-in world has one draft, whatever has been made of it.
                if path.is_none() && !rules.origin.is_built_in {
                    document = document.apart_from_others(&self.store);
                }
                let editor = self.editor.insert(Editor::open(document, &self.store));
                editor.opened_from = path.map(Path::to_owned);
                editor.keep_in(&mut self.store);
            }
        }
    }

    /// Takes what the world's file holds now into the editor, even if that is broken.
    pub(super) fn follow_file(&mut self) {
        let Some(editor) = &mut self.editor else { return };
        if let Some(Ok(text)) = editor.document.file.as_deref().map(read) {
            editor.follow(&text);
            editor.keep_in(&mut self.store);
        }
    }

    pub(super) fn edit(&mut self, order: Order) {
        let Some(editor) = &mut self.editor else { return };
        match order {
            Order::Type(text) => {
                editor.write(text);
                // An edit that has been taken back leaves no draft.
                let Document { name, text, file, .. } = &editor.document;
                let is_built_in = |world: &crate::worlds::BuiltIn| {
                    name.strip_suffix(".wgsl") == Some(world.name) && world.text() == Some(text)
                };
                if file.is_none() && *text == editor.document.base {
                    editor.is_draft &= !crate::worlds::WORLDS.iter().any(is_built_in);
                }
            }
            Order::Discard => editor.discard(),
            Order::KeepMine => editor.keep_mine(),
            Order::BringBack => editor.bring_back(),
            Order::Apply | Order::Save if editor.rival.is_some() => {
                self.notices.news("First choose between your text and the file's");
            }
            Order::Save if editor.document.file.is_none() => {
                return self.ask_for_path(Purpose::SaveWorld);
            }
            Order::Apply | Order::Save => return self.send_text(order == Order::Apply),
        }
        editor.keep_in(&mut self.store);
    }

    fn send_text(&mut self, must_compile: bool) {
        let Some(document) = self.editor.as_ref().map(|editor| editor.document.clone()) else {
            return;
        };
        let running = self.scenario().clone();
        let job = Job::start(async move |_| {
            let key = document.key();
            let written = match (
                document.file.clone(),
                Scenario::from_world_text(&document.name, &document.text),
            ) {
                (_, Err(mistake)) if must_compile => Written::Refused(mistake),
                (Some(file), _) => write(&file, document)?,
                (None, _) => Written::Rules(running.with_rules(&document.text)?.into()),
            };
            Ok(FileOutcome::Written(key, written))
        });
        self.files.jobs.push((job, Some("Compiling".to_owned())));
    }

    /// Writes the editor's text, and makes that file the world's own.
    pub(super) fn save_world(&mut self, path: PathBuf) {
        let Some((editor, running)) = self.editor.as_ref().zip(self.running_text()) else { return };
        let (document, running) = (editor.document.clone(), running.to_owned());
        let task = format!("Saving {}", path.display());
        let job = Job::start(async move |_| {
            files::write_whole(&path, |out| out.write_all(document.text.as_bytes()))?;
            let taken = Scenario::from_world_text(&document.name, &running)?;
            let taken = Scenario { world_path: Some(path), ..taken };
            Ok(FileOutcome::Written(document.key(), Written::SavedAs(taken.into(), document.text)))
        });
        self.files.jobs.push((job, Some(task)));
    }

    /// Takes in what has become of the text of the document `key`.
    pub(super) fn take_written(&mut self, key: &str, written: Written) {
        let Some(editor) = self.editor.as_mut().filter(|it| it.document.key() == key) else {
            return;
        };
        match written {
            Written::Refused(mistake) => editor.refuse(&mistake),
            Written::Rules(edited) => {
                editor.mistake = None;
                self.requests.push(Request::Rewrite(edited));
            }
            Written::Rival(text) => editor.follow(&text),
            Written::Saved(text) => {
                editor.note_saved(text);
                self.files.watched.iter_mut().for_each(Watched::note_change);
            }
            // A download cannot be written again, so the draft stays.
            Written::SavedAs(taken, _) if !crate::platform::HAS_PATHS => {
                let path = taken.world_path.unwrap_or_default();
                return self.take(FileOutcome::Saved(path));
            }
            Written::SavedAs(taken, text) => {
                self.store.remove_record(key);
                let typed = editor.document.text.clone();
                self.adopt_file(&taken, &text);
                return self.edit(Order::Type(typed));
            }
        }
        editor.keep_in(&mut self.store);
    }

    /// `taken` has the running rules and the path of a file that holds `text`.
    fn adopt_file(&mut self, taken: &Scenario, text: &str) {
        let Some((path, rules)) = taken.world_path.clone().zip(taken.model.file()) else { return };
        // The world keeps its name, so that it goes on where a new world would restart.
        let (name, file) = (rules.origin.shown_path.clone(), path.clone());
        let load = move || {
            let text = read(&file).map_err(|error| error.at(file.display()))?;
            let read = Scenario::from_world_text(&name, &text)?;
            Ok(Source::Fresh(Scenario { world_path: Some(file.clone()), ..read }))
        };
        let watched = self.files.watched.insert(Watched::new(&path, taken, load));
        if rules.text() != text {
            watched.note_change();
        }
        // A draft of the file that was replaced is out of date.
        self.editor = None;
        self.sync_editor();
        if let Some(editor) = self.editor.as_mut().filter(|editor| editor.is_draft) {
            editor.discard();
        }
        let running = self.scenario();
        let defaults = running.defaults();
        let has_settings = running.scale.population.is_some() || running.values != defaults.values;
        let advice =
            ". It holds the rules, and Save settings in the World tab keeps your settings.";
        self.notices.news(format!(
            "Saved {}{}",
            path.display(),
            if has_settings { advice } else { "" }
        ));
        self.note_recent(&path, &taken.description.clone());
    }

    /// Finds out whether the running world can go on under the editor's rules.
    pub(super) async fn rewrite(&mut self, edited: Scenario) -> Result<()> {
        // The settings may have changed, or another world may have been opened, while this waited.
        let running = self.scenario().clone();
        let Some(text) = edited.model.file().map(|file| file.text()) else { return Ok(()) };
        if running.world() != edited.world() {
            return Ok(());
        }
        self.notices.withdraw(Subject::Rules);
        let edited = running.with_rules(text)?;
        let effect = if self.running_text() == Some(text) {
            Effect::Nothing
        } else if self.session.simulation.can_take_rules(&edited).await? {
            Effect::Change(Change::Rules(text.into(), Vec::new()))
        } else {
            let mut fresh = Scenario { seed: self.session.timeline.origin.scenario.seed, ..edited };
            fresh.scale.start_rows = None;
            Effect::Restart(fresh.into())
        };
        let version = self.files.watched.as_ref().map_or(&running, |it| it.version_in(&running));
        let edit = Edit { file_name: None, version: version.clone(), effect };
        self.requests.waiting.push_front(Request::TakeIn(edit.into()));
        Ok(())
    }
}
