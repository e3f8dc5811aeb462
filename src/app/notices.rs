//! Short messages over the picture. News fades, and an error stays until it is dismissed.

use std::time::{Duration, Instant};

use crate::error::Result;

const NEWS_LASTS: Duration = Duration::from_secs(6);
const MAX_SHOWN: usize = 4;

pub struct Notice {
    pub text: String,
    /// An error has none.
    pub expires: Option<Instant>,
}

#[derive(Default)]
pub struct Notices(pub Vec<Notice>);

impl Notices {
    fn add(&mut self, text: String, expires: Option<Instant>) {
        self.0.retain(|notice| notice.text != text);
        self.0.push(Notice { text, expires });
        if self.0.len() > MAX_SHOWN {
            self.0.remove(self.0.iter().position(|n| n.expires.is_some()).unwrap_or(0));
        }
    }

    pub fn news(&mut self, text: impl ToString) {
        self.add(text.to_string(), Some(Instant::now() + NEWS_LASTS));
    }

    pub fn error(&mut self, error: impl ToString) {
        self.add(error.to_string(), None);
    }

    pub fn report(&mut self, outcome: Result<String>) {
        match outcome {
            Ok(news) => self.news(news),
            Err(error) => self.error(error),
        }
    }

    pub fn expire(&mut self) {
        self.0.retain(|notice| notice.expires.is_none_or(|at| at > Instant::now()));
    }

    /// Drops the notices that begin with `subject`, once they no longer hold.
    pub fn withdraw(&mut self, subject: &str) {
        self.0.retain(|notice| !notice.text.starts_with(subject));
    }
}
