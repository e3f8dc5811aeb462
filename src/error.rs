//! The one error type, and the wording that all messages share.

use std::path::{Path, PathBuf};

use crate::typos;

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

    /// An error of the same kind, as far as the exit status goes.
    pub(crate) fn reworded(&self, message: String) -> Self {
        match self {
            Self::Input(_) => Self::Input(message),
            Self::Gpu(_) => Self::Gpu(message),
            _ => Self::Failed(message),
        }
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
        let valid: Vec<_> = valid.into_iter().collect();
        Self::Input(match typos::nearest(name, valid.iter().copied()) {
            Some(meant) => format!("unknown {kind} '{name}'; did you mean '{meant}'?"),
            None if valid.is_empty() => format!("unknown {kind} '{name}'"),
            None => format!("unknown {kind} '{name}'; the choices are {}", valid.join(", ")),
        })
    }
}
