//! Short messages over the picture. News fades, and an error stays until it is dismissed.

use std::time::Duration;

use web_time::Instant;

use crate::error::Result;

const NEWS_LASTS: Duration = Duration::from_secs(6);
const MAX_SHOWN: usize = 4;

/// What a notice is about, where a later event can make it untrue.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Undo,
    Following,
    Extinction,
    /// The open scenario or world file.
    Rules,
    /// What stopped the world.
    Fault,
    /// That the rules have ended the run.
    End,
}

pub struct Notice {
    pub text: String,
    subject: Option<Subject>,
    /// An error has none.
    pub expires: Option<Instant>,
}

#[derive(Default)]
pub struct Notices {
    pub shown: Vec<Notice>,
    /// The extinctions that the user has been told of.
    pub extinctions: Vec<(u64, String)>,
    /// Whether the user knows that nobody is alive.
    pub is_world_empty: bool,
    /// The step at which the user knows that the rules have ended the run.
    pub end: Option<u64>,
}

impl Notices {
    fn add(&mut self, text: String, subject: Option<Subject>, expires: Option<Instant>) {
        self.dismiss(&text);
        subject.into_iter().for_each(|subject| self.withdraw(subject));
        self.shown.push(Notice { text, subject, expires });
        if self.shown.len() > MAX_SHOWN {
            self.shown.remove(self.shown.iter().position(|n| n.expires.is_some()).unwrap_or(0));
        }
    }

    pub fn news(&mut self, text: impl ToString) {
        self.add(text.to_string(), None, Some(Instant::now() + NEWS_LASTS));
    }

    pub fn error(&mut self, error: impl ToString) {
        self.add(error.to_string(), None, None);
    }

    /// In place of any other notice on that subject, as is the next.
    pub fn news_on(&mut self, subject: Subject, text: String) {
        self.add(text, Some(subject), Some(Instant::now() + NEWS_LASTS));
    }

    pub fn error_on(&mut self, subject: Subject, error: impl ToString) {
        self.add(error.to_string(), Some(subject), None);
    }

    pub fn report(&mut self, outcome: Result<String>) {
        match outcome {
            Ok(news) => self.news(news),
            Err(error) => self.error(error),
        }
    }

    pub fn expire(&mut self) {
        self.shown.retain(|notice| notice.expires.is_none_or(|at| at > Instant::now()));
    }

    pub fn withdraw(&mut self, subject: Subject) {
        self.shown.retain(|notice| notice.subject != Some(subject));
    }

    pub fn has_error_on(&self, subject: Subject) -> bool {
        self.shown.iter().any(|notice| notice.subject == Some(subject) && notice.expires.is_none())
    }

    /// Each subject is of one run, and the `extinctions` that the next begins with are not news.
    pub fn begin_run(&mut self, extinctions: &[(u64, String)]) {
        (self.extinctions, self.is_world_empty) = (extinctions.to_vec(), false);
        self.end = None;
        self.shown.retain(|notice| notice.subject.is_none());
    }

    pub fn dismiss(&mut self, text: &str) {
        self.shown.retain(|notice| notice.text != text);
    }
}
