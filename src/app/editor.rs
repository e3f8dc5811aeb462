//! The text of the running world, as the user edits it.
//!
//! The text follows the world's file, or else its rules, until the user changes it. From then on it
//! is a *draft*, which the store keeps until it is in a file or has been discarded.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::store::{self, Store};
use crate::error::Error;
use crate::job::Job;
use crate::scenario::Scenario;

pub const DRAFTS: &str = "drafts";
/// The text is checked once it has been left alone for this long.
const QUIET: Duration = Duration::from_millis(700);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// What messages call the world's file.
    pub name: String,
    /// Where that is, if anywhere.
    pub file: Option<PathBuf>,
    /// The text that was last in the file, or else the rules that the world last had.
    pub base: String,
    pub text: String,
    /// Tells apart unrelated texts that have one name and no file.
    pub copy: u32,
}

impl Document {
    /// Its name in the store.
    pub fn key(&self) -> String {
        let file = self.file.as_deref().map(|file| file.to_string_lossy());
        store::name_for(DRAFTS, &file.unwrap_or(format!("{} {}", self.name, self.copy).into()))
    }

    /// With the number of its own draft, or else one that no draft has.
    pub fn apart_from_others(self, store: &Store) -> Self {
        let drafts = store.records::<Self>(DRAFTS).into_iter().map(|(_, draft)| draft);
        let namesakes: Vec<_> =
            drafts.filter(|it| it.name == self.name && it.file.is_none()).collect();
        let own = namesakes.iter().find(|draft| [&draft.base, &draft.text].contains(&&self.base));
        let next = namesakes.iter().map(|draft| draft.copy.saturating_add(1)).max();
        Self { copy: own.map(|draft| draft.copy).or(next).unwrap_or(0), ..self }
    }
}

/// Why a text is no world.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    /// The line and the column, from 1.
    pub place: Option<[usize; 2]>,
    pub message: String,
    pub hints: Vec<String>,
}

impl Mistake {
    /// From the compiler's message about the file `name`, which has a listing that is left out.
    pub fn of(error: &Error, name: &str) -> Self {
        let whole = error.to_string();
        let mut lines = whole.lines();
        let first = lines.next().unwrap_or_default();
        let first = first.strip_prefix(name).map_or(first, |rest| rest.trim_start_matches(':'));
        let placed = || {
            let (line, (column, message)) = first
                .split_once(':')
                .and_then(|(line, rest)| Some((line, rest.split_once(':')?)))?;
            Some(([line.parse().ok()?, column.parse().ok()?], message))
        };
        let hints = lines.filter_map(|line| line.trim_start().strip_prefix("= "));
        Self {
            place: placed().map(|(place, _)| place),
            message: placed().map_or(first, |(_, message)| message).trim().to_owned(),
            hints: hints.map(str::to_owned).collect(),
        }
    }
}

/// What the editor's panel asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Type(String),
    /// Gives the world the text, and saves it if it has a file, unless it has a mistake.
    Apply,
    /// Writes it as it is.
    Save,
    /// Goes back to the file's text, or to the world's.
    Discard,
    /// Sets the text against the file's new one.
    KeepMine,
    /// Swaps the text for the one that was last set aside.
    BringBack,
}

pub struct Editor {
    pub document: Document,
    /// Its file, as the window was given it.
    pub opened_from: Option<PathBuf>,
    pub is_draft: bool,
    /// What another program has put into the file meanwhile, until the user has chosen.
    pub rival: Option<String>,
    /// The text that was last discarded or overruled.
    pub set_aside: Option<String>,
    pub mistake: Option<Mistake>,
    /// How often a mistake has kept the text from being applied.
    pub refusals: u32,
    /// When the text last changed, unless it has been checked since.
    changed: Option<Instant>,
    checking: Option<Job<()>>,
}

impl Editor {
    /// `document` is as its file or its world has it. A draft of it takes its place.
    pub fn open(document: Document, store: &Store) -> Self {
        let (draft, now) = (store.record::<Document>(&document.key()), document.base.clone());
        let mut editor = Self {
            is_draft: draft.is_some(),
            changed: draft.as_ref().map(|_| Instant::now()),
            document: match draft {
                Some(Document { base, text, .. }) => Document { base, text, ..document },
                None => document,
            },
            opened_from: None,
            rival: None,
            set_aside: None,
            mistake: None,
            refusals: 0,
            checking: None,
        };
        editor.follow(&now);
        editor
    }

    pub fn write(&mut self, text: String) {
        if text != self.document.text {
            // Rules that were applied are in no file, so they stay a draft.
            self.is_draft = text != self.document.base || self.document.file.is_none();
            (self.document.text, self.changed) = (text, Some(Instant::now()));
        }
    }

    /// Takes in what the file holds now, or else the world's rules.
    pub fn follow(&mut self, now: &str) {
        let has_file = self.document.file.is_some();
        self.rival = None;
        if now == self.document.base {
            return;
        }
        if has_file && self.is_draft && now != self.document.text {
            self.rival = Some(now.to_owned());
            return;
        }
        self.document.base = now.to_owned();
        if has_file || !self.is_draft {
            self.write(now.to_owned());
            self.is_draft = false;
        }
    }

    /// Notes that `text` is now in the file.
    pub fn note_saved(&mut self, text: String) {
        self.rival.take_if(|rival| *rival == text);
        self.is_draft = text != self.document.text;
        self.document.base = text;
    }

    pub fn discard(&mut self) {
        self.rival.take().into_iter().for_each(|rival| self.document.base = rival);
        self.set_aside = Some(self.document.text.clone());
        self.write(self.document.base.clone());
        self.is_draft = false;
    }

    pub fn keep_mine(&mut self) {
        if let Some(rival) = self.rival.take() {
            self.set_aside = Some(rival.clone());
            self.note_saved(rival);
        }
    }

    pub fn bring_back(&mut self) {
        let Some(text) = self.set_aside.take() else { return };
        self.set_aside = self.is_draft.then(|| self.document.text.clone());
        self.write(text);
    }

    pub fn refuse(&mut self, error: &Error) {
        self.mistake = Some(Mistake::of(error, &self.document.name));
        self.refusals += 1;
    }

    /// Brings the draft in the store up to date.
    pub fn keep_in(&self, store: &mut Store) {
        match self.is_draft {
            true => store.put_record(&self.document.key(), &self.document),
            false => store.remove_record(&self.document.key()),
        }
    }

    pub fn is_checking(&self) -> bool {
        self.changed.is_some() || self.checking.is_some()
    }

    /// Checks the text in the background. Returns whether there is a new verdict.
    pub fn poll(&mut self) -> bool {
        if let Some(verdict) = self.checking.as_mut().and_then(Job::poll) {
            self.checking = None;
            if self.changed.is_none() {
                self.mistake = verdict.err().map(|why| Mistake::of(&why, &self.document.name));
                return true;
            }
        }
        if self.checking.is_none() && self.changed.take_if(|at| at.elapsed() >= QUIET).is_some() {
            let Document { name, text, .. } = self.document.clone();
            let check = async move |_: &_| Scenario::from_world_text(&name, &text).map(drop);
            self.checking = Some(Job::start(check));
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_has_its_place_whatever_the_file_is_called() {
        let text = "//! @space(9, 9) @founders(1)\nstruct Agent { position: vec2f }\n\
                    fn found() -> Agent { return Agent(random_positon()); }\nfn act() {}";
        let name = "C:\\1:2: mine.wgsl";
        let mistake = Mistake::of(&Scenario::from_world_text(name, text).unwrap_err(), name);
        assert_eq!(mistake.place, Some([3, 36]), "{mistake:?}");
        assert!(mistake.hints[0].contains("`random_position`"), "{mistake:?}");
        let placeless = Mistake::of(&Scenario::from_world_text(name, "").unwrap_err(), name);
        assert!(placeless.place.is_none() && !placeless.message.contains("mine.wgsl"));
    }
}
