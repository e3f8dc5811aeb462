//! One call to the model, tried again where that can help.

use std::time::Duration;

use web_time::Instant;

use super::api::{Reply, Request, Stop, error_message};
use super::context::ADVICE;
use super::endpoint::Endpoint;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::platform::{self, Post, Response};
use crate::units::grouped;

const MAX_RETRIES: u32 = 2;
const LONGEST_WAIT_SECONDS: f64 = 60.0;
const MAX_ERROR_CHARACTERS: usize = 400;

/// `request` keeps what this server turned out to need, for the next call.
pub async fn call(endpoint: &Endpoint, request: &mut Request, cancel: &Cancel) -> Result<Reply> {
    let (host, mut retries) = (&endpoint.host, 0);
    let headers = endpoint.api.headers(endpoint.key.as_deref());
    loop {
        if cancel.is_requested() {
            return Err(Error::failed("the call was cancelled"));
        }
        let body = endpoint.api.body(&endpoint.model, endpoint.max_tokens, request);
        let Endpoint { ref url, is_loopback, timeout, .. } = *endpoint;
        let (headers, body) = (&headers[..], &body.to_string());
        let post = Post { url, host, is_loopback, headers, body, timeout };
        let Response { status, retry_after, is_final, body } = platform::post(&post).await?;
        let failure = match &body {
            Some(body) if (200..300).contains(&status) => return read(endpoint, request, body),
            Some(body) if matches!(status, 400 | 422) && adapt(request, body) => continue,
            Some(body) => format!("{host} answered {status}: {}", excerpt(endpoint, body)),
            None => format!("the connection to {host} broke in the middle of the reply"),
        };
        let is_passing = body.is_none() || matches!(status, 408 | 409 | 429 | 500..);
        let wait = retry_after.filter(|seconds| *seconds >= 0.0);
        let wait = wait.unwrap_or(0.5 * 2f64.powi(retries as i32));
        let advice = match status {
            300..=399 => "teem follows no redirect; give the final address".to_owned(),
            401 | 403 if endpoint.key.is_none() => "put the key in TEEM_API_KEY".to_owned(),
            401 | 403 => "check the key".to_owned(),
            404 => "check the endpoint and the model's name".to_owned(),
            _ if !is_passing || is_final => return Err(Error::failed(failure)),
            _ if wait > LONGEST_WAIT_SECONDS => format!("it asks for a wait of {wait} s"),
            _ if retries == MAX_RETRIES => format!("tried {} times", retries + 1),
            _ => {
                retries += 1;
                pause(Duration::from_secs_f64(wait), cancel).await;
                continue;
            }
        };
        return Err(Error::failed(format!("{failure} ({advice})")));
    }
}

async fn pause(length: Duration, cancel: &Cancel) {
    let started = Instant::now();
    while started.elapsed() < length && !cancel.is_requested() {
        platform::sleep(Duration::from_millis(20)).await;
    }
}

/// Gives up an optional part of a request that was refused. Returns whether there was one.
fn adapt(request: &mut Request, complaint: &str) -> bool {
    const NEWER_LIMIT: &str = "max_completion_tokens";
    if complaint.contains(NEWER_LIMIT) && request.limit_name != NEWER_LIMIT {
        request.limit_name = NEWER_LIMIT;
        return true;
    }
    // Not every model has structured output, and servers word that in many ways.
    request.schema.take().is_some()
}

fn read(endpoint: &Endpoint, request: &Request, body: &str) -> Result<Reply> {
    let json = serde_json::from_str(body).unwrap_or_default();
    let Some(Reply { text, stop }) = endpoint.api.reply(&json) else {
        let (host, excerpt) = (&endpoint.host, excerpt(endpoint, body));
        return Err(Error::failed(format!("{host} did not answer as a chat API does: {excerpt}")));
    };
    if stop == Stop::Refused {
        let refusal = format!("the model declined to answer. {}", excerpt(endpoint, &text));
        return Err(Error::failed(refusal.trim_end()));
    }
    let text = endpoint.clean(&text);
    let too_small = |sign: &str, tokens: u64| {
        let (host, tokens) = (&endpoint.host, grouped(tokens));
        Err(Error::failed(format!(
            "{host} {sign} {tokens} tokens, so the model's context is too small; {ADVICE}"
        )))
    };
    match endpoint.api.usage(&json) {
        Some([read, _]) if request.prompt.was_cut_to(read) => too_small("cut the prompt to", read),
        Some([read, written])
            if stop == Stop::CutOff && text.is_empty() && written < endpoint.max_tokens =>
        {
            too_small("stopped before the answer, at", read.saturating_add(written))
        }
        _ => Ok(Reply { text, stop }),
    }
}

fn excerpt(endpoint: &Endpoint, body: &str) -> String {
    let message = endpoint.clean(&error_message(body)).replace('\n', " ");
    message.chars().take(MAX_ERROR_CHARACTERS).collect()
}
