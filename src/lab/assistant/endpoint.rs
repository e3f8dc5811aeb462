//! Where the model is. There is no default: nothing is sent until the user names a place.

use std::net::IpAddr;
use std::time::Duration;

use super::api::Api;
use super::context::USUAL_LOCAL_TOKENS;
use crate::error::{Error, Result};
use crate::units::parse_count;

/// The user's choices, not yet checked. An empty text is one not made. It has no `Debug`, so that
/// the key cannot reach a log.
#[derive(Clone)]
pub struct Settings {
    pub endpoint: String,
    pub model: String,
    /// One that was typed into the window, which comes before those of the environment.
    pub key: String,
    /// `openai` or `anthropic`. Without it, the endpoint decides.
    pub api: String,
    /// The tokens that the model can hold. Without it, the endpoint decides.
    pub context: String,
    pub timeout_seconds: u64,
    pub max_tokens: u64,
}

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default().trim().to_owned()
}

impl Settings {
    pub const TIMEOUT_SECONDS: u64 = 300;
    pub const MAX_TOKENS: u64 = 4096;

    pub fn from_environment() -> Self {
        Self {
            endpoint: variable("TEEM_ENDPOINT"),
            model: variable("TEEM_MODEL"),
            key: String::new(),
            api: variable("TEEM_API"),
            context: variable("TEEM_CONTEXT"),
            timeout_seconds: Self::TIMEOUT_SECONDS,
            max_tokens: Self::MAX_TOKENS,
        }
    }
}

/// It has no `Debug`, so that the key cannot reach a log.
#[derive(Clone)]
pub struct Endpoint {
    pub url: String,
    /// With its port. Messages name only this, as the rest of an address may hold a secret.
    pub host: String,
    pub is_loopback: bool,
    pub api: Api,
    pub model: String,
    pub key: Option<String>,
    pub timeout: Duration,
    /// In tokens. A hosted model has room for any prompt of ours, or refuses it in words.
    pub context: Option<u64>,
    pub max_tokens: u64,
}

impl Endpoint {
    /// Takes the key from what `variable` says of the environment.
    pub(super) fn resolve(settings: &Settings, variable: impl Fn(&str) -> String) -> Result<Self> {
        let (address, model) = (settings.endpoint.trim(), settings.model.trim());
        if address.is_empty() {
            return Err(Error::input(
                "the assistant has no endpoint, so nothing was sent; set --endpoint or \
                 TEEM_ENDPOINT, such as http://localhost:11434/v1 for Ollama",
            ));
        }
        let parts = address.split_once("://").filter(|(s, _)| ["http", "https"].contains(s));
        let (scheme, rest) = parts
            .ok_or_else(|| Error::input("the endpoint must start with http:// or https://"))?;
        let (rest, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
        let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        if host.contains('@') {
            return Err(Error::input("the endpoint takes no password; put a key in TEEM_API_KEY"));
        }
        if host.is_empty() || address.contains(|c: char| !c.is_ascii_graphic() || c == '#') {
            return Err(Error::input("the endpoint is not a valid address"));
        }
        if model.is_empty() {
            return Err(Error::input("the assistant has no model; set --model or TEEM_MODEL"));
        }

        let path = path.trim_end_matches('/');
        let api = match settings.api.trim().to_lowercase().as_str() {
            "openai" => Api::OpenAi,
            "anthropic" => Api::Anthropic,
            "" if path.ends_with(Api::OpenAi.path()) => Api::OpenAi,
            "" if host == "api.anthropic.com" || path.ends_with(Api::Anthropic.path()) => {
                Api::Anthropic
            }
            "" => Api::OpenAi,
            other => return Err(Error::unknown("API", other, ["openai", "anthropic"])),
        };
        let base = if path.is_empty() { "/v1" } else { path.trim_end_matches(api.path()) };

        // A maker's own variable goes only to that maker.
        let makers_key = match (scheme, host) {
            ("https", "api.openai.com") => variable("OPENAI_API_KEY"),
            ("https", "api.anthropic.com") => variable("ANTHROPIC_API_KEY"),
            _ => String::new(),
        };
        let keys = [settings.key.trim().to_owned(), variable("TEEM_API_KEY"), makers_key];
        let key = keys.into_iter().find(|key| !key.is_empty());
        if key.as_ref().is_some_and(|key| key.contains(|c: char| !c.is_ascii_graphic())) {
            return Err(Error::input("the API key holds a space or a character that is not ASCII"));
        }
        let name = host.rsplit_once(':').filter(|_| !host.ends_with(']')).map_or(host, |h| h.0);
        let ip = name.trim_matches(['[', ']']).parse::<IpAddr>();
        let is_loopback = name == "localhost" || ip.is_ok_and(|ip| ip.is_loopback());
        let context = match settings.context.trim() {
            "" => (is_loopback || scheme == "http").then_some(USUAL_LOCAL_TOKENS),
            given => Some(parse_count(given).map_err(|error| error.at("the model's context"))?),
        };
        Ok(Self {
            url: format!("{scheme}://{host}{base}{}{query}", api.path()),
            host: host.to_owned(),
            is_loopback,
            context,
            api,
            model: model.to_owned(),
            key,
            timeout: Duration::from_secs(settings.timeout_seconds.min(86_400)),
            max_tokens: settings.max_tokens,
        })
    }

    pub fn new(settings: &Settings) -> Result<Self> {
        Self::resolve(settings, variable)
    }

    /// A server's text as it may be shown and saved. Some servers echo the key.
    pub fn clean(&self, text: &str) -> String {
        let text = crate::lab::printable(text.trim());
        // Local servers are given placeholders such as `x`, which must not be cut out of words.
        match self.key.as_ref().filter(|key| key.len() >= 8) {
            Some(key) => text.replace(key, "[key]"),
            None => text,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Nothing is sent. Each variable holds its own name, but for `TEEM_API_KEY`.
    fn resolve(address: &str) -> Result<Endpoint> {
        let (endpoint, model, api) = (address.to_owned(), "m".to_owned(), String::new());
        let (context, key) = Default::default();
        let settings =
            Settings { endpoint, model, key, api, context, timeout_seconds: 1, max_tokens: 1 };
        Endpoint::resolve(&settings, |name| name.replace("TEEM_API_KEY", ""))
    }

    #[test]
    fn an_address_is_completed_as_far_as_it_needs() {
        for (address, url) in [
            ("http://localhost:11434", "http://localhost:11434/v1/chat/completions"),
            ("http://[::1]:80/v1/", "http://[::1]:80/v1/chat/completions"),
            ("http://127.0.0.1/a/chat/completions?v=1", "http://127.0.0.1/a/chat/completions?v=1"),
            ("http://localhost/v1/messages", "http://localhost/v1/messages"),
        ] {
            let endpoint = resolve(address).unwrap();
            assert_eq!((endpoint.url.as_str(), endpoint.is_loopback), (url, true));
        }
        for bad in ["", "localhost:80", "ftp://localhost", "http://", "http://a:b@localhost"] {
            assert!(matches!(resolve(bad), Err(Error::Input(_))), "{bad}");
        }
    }

    #[test]
    fn a_makers_key_goes_only_to_that_maker() {
        let key = |address| resolve(address).unwrap().key;
        assert_eq!(key("https://api.anthropic.com").unwrap(), "ANTHROPIC_API_KEY");
        assert_eq!(key("https://api.openai.com/v1").unwrap(), "OPENAI_API_KEY");
        assert_eq!(key("http://api.openai.com/v1"), None);
        assert_eq!(key("https://localhost/api.openai.com"), None);
    }
}
