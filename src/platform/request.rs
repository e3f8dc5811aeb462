//! What goes to a server and comes back, on any platform.

use std::time::Duration;

use crate::error::Error;

pub const MAX_REPLY_BYTES: u64 = 2_000_000;

/// The only kind of request that teem sends.
pub struct Post<'a> {
    pub url: &'a str,
    /// Messages name only this, as the rest of an address may hold a secret.
    pub host: &'a str,
    pub is_loopback: bool,
    pub headers: &'a [(&'a str, String)],
    pub body: &'a str,
    pub timeout: Duration,
}

impl Post<'_> {
    pub(super) fn timed_out(&self) -> Error {
        let (host, seconds) = (self.host, self.timeout.as_secs());
        Error::failed(format!(
            "{host} gave no answer within {seconds} s; raise the timeout for a slow model"
        ))
    }

    pub(super) fn too_long(&self) -> Error {
        let most = crate::units::byte_size(MAX_REPLY_BYTES);
        Error::failed(format!("the reply from {} is over {most}", self.host))
    }
}

pub struct Response {
    pub status: u16,
    /// In seconds.
    pub retry_after: Option<f64>,
    /// The server says that another try is of no use, as when the credit has run out.
    pub is_final: bool,
    /// `None` if the connection broke before its end.
    pub body: Option<String>,
}

impl Response {
    pub(super) fn new(
        status: u16,
        header: impl Fn(&str) -> Option<String>,
        body: Option<&[u8]>,
    ) -> Self {
        Self {
            status,
            retry_after: header("retry-after").and_then(|seconds| seconds.trim().parse().ok()),
            is_final: header("x-should-retry").as_deref() == Some("false"),
            body: body.map(|bytes| String::from_utf8_lossy(bytes).into_owned()),
        }
    }
}
