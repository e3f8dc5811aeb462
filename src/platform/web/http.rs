//! One POST, through `fetch`.

use serde_json::{Map, Value};

use super::host;
use crate::error::{Error, Result};
use crate::platform::request::{MAX_REPLY_BYTES, Post, Response};

pub async fn post(post: &Post<'_>) -> Result<Response> {
    let headers = post.headers.iter().map(|(name, value)| (name.to_string(), value.clone().into()));
    let headers = Value::from(Map::from_iter(headers)).to_string();
    let ms = post.timeout.as_secs_f64() * 1e3;
    let reply = host::post(post.url, &headers, post.body, ms, MAX_REPLY_BYTES as f64).await;
    match reply.failure().as_deref() {
        None => {
            Ok(Response::new(reply.status(), |name| reply.header(name), reply.body().as_deref()))
        }
        Some("timeout") => Err(post.timed_out()),
        Some("length") => Err(post.too_long()),
        Some(_) => Err(Error::failed(format!(
            "cannot reach {}. A server must allow requests from this page, as Ollama does for \
             those in OLLAMA_ORIGINS{}.",
            post.host,
            if post.is_loopback { "" } else { ", and a page on https reaches only https" }
        ))),
    }
}
