//! The one error type, and the wording that all messages share.

use std::path::{Path, PathBuf};

/// The share of its letters that a name must have in common with another, to be taken for a slip.
const NEAR: f64 = 0.6;

/// Why teem could not do what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scenario, flag or file is missing, or holds something that teem cannot accept.
    #[error("{0}")]
    Input(String),
    /// There is no usable GPU, or it failed.
    #[error("{0}")]
    Gpu(String),
    /// The input was good but the work failed, as when a language model does not answer.
    #[error("{0}")]
    Failed(String),
    /// A file could not be written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file concerned.
        path: PathBuf,
        /// What the operating system reported.
        cause: std::io::Error,
    },
}

/// A result whose error is teem's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::Input(message.into())
    }

    pub(crate) fn gpu(message: impl Into<String>) -> Self {
        Self::Gpu(message.into())
    }

    pub(crate) fn failed(message: impl Into<String>) -> Self {
        Self::Failed(message.into())
    }

    /// For `map_err` on anything that touches `path`.
    pub(crate) fn file<E: Into<std::io::Error>>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause: cause.into() }
    }

    /// Says where bad input came from.
    pub(crate) fn at(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Input(message) => Self::Input(format!("{place}: {message}")),
            other => other,
        }
    }

    /// Rejects a name, and offers the nearest valid one, or all if none is near.
    pub(crate) fn unknown<'a>(
        kind: &str,
        name: &str,
        valid: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let typed = name.to_lowercase();
        // People often leave out the group: `spawn_rate` for `food.spawn_rate`.
        let likeness = |candidate: &str| {
            let tail = candidate.rsplit(['.', '/']).next().unwrap_or(candidate);
            let compare = |text| strsim::normalized_damerau_levenshtein(&typed, text);
            compare(candidate).max(0.99 * compare(tail))
        };
        let valid: Vec<_> = valid.into_iter().collect();
        let nearest = valid.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        Self::Input(match nearest {
            Some(nearest) if likeness(nearest) >= NEAR => {
                format!("unknown {kind} '{name}'; did you mean '{nearest}'?")
            }
            Some(_) => format!("unknown {kind} '{name}'; the choices are {}", valid.join(", ")),
            None => format!("unknown {kind} '{name}'"),
        })
    }
}
