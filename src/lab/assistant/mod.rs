//! A language model that answers questions, designs experiments and analyses them.
//!
//! It can only write text. A protocol of its own is checked like any file, and runs when the user
//! says so.

mod api;
mod client;
mod context;
mod draft;
mod endpoint;
#[cfg(all(test, feature = "assistant"))]
pub mod mock;
mod prompt;
#[cfg(all(test, feature = "assistant"))]
mod tests;

pub use api::Message;
use api::{Prompt, Reply, Request, Stop};
use endpoint::Endpoint;
pub use endpoint::Settings;
use prompt::Detail;
pub use prompt::Subject;

use super::Protocol;
use super::experiment::{Analysis, Outcome};
use crate::cancel::Cancel;
use crate::error::{Error, Result};

const CUT_OFF: &str = "the reply was cut off at the token limit; write less";
const MAX_REPAIRS: usize = 3;
/// A bad reply goes back to the model no longer than this, so that repairs fit a small context.
const MAX_ECHOED_CHARACTERS: usize = 2000;

/// Each call gives the work for a job, which borrows nothing.
#[derive(Clone)]
pub struct Assistant(Endpoint);

impl Assistant {
    /// Checks the settings. It sends nothing.
    pub fn new(settings: &Settings) -> Result<Self> {
        Endpoint::new(settings).map(Self)
    }

    /// Answers the last of `messages`.
    pub fn answer(
        &self,
        subject: &Subject,
        mut messages: Vec<Message>,
    ) -> impl AsyncFnOnce(&Cancel) -> Result<String> + Send + use<> {
        let question = Vec::from_iter(messages.pop());
        let draft =
            |detail| Prompt { system: subject.briefing(detail), messages: question.clone() };
        let (assistant, prompt) = (self.clone(), context::fit(self.0.context, &messages, draft));
        async move |cancel| assistant.prose(prompt?, cancel).await
    }

    /// Designs an experiment for `question`, which follows the `talk`.
    pub fn design(
        &self,
        subject: Subject,
        talk: Vec<Message>,
        question: &str,
    ) -> impl AsyncFnOnce(&Cancel) -> Result<Protocol> + Send + use<> {
        let (endpoint, task) = (self.0.clone(), prompt::design(question));
        let mut request = request(Prompt::default());
        request.schema = Some(subject.protocol_schema(endpoint.api));
        async move |cancel| {
            let (mut tries, mut problem) = (vec![Message::user(&task)], String::new());
            for _ in 0..=MAX_REPAIRS {
                let fit = |tries: &[Message]| {
                    context::fit(endpoint.context, &talk, |detail: Detail| Prompt {
                        system: subject.briefing(detail),
                        messages: tries.to_vec(),
                    })
                };
                // Where the earlier tries do not fit, their last fault may.
                request.prompt = fit(&tries).or_else(|too_long| {
                    fit(&[Message::user(prompt::afresh(&task, &problem))]).or(Err(too_long))
                })?;
                let Reply { text, stop } = client::call(&endpoint, &mut request, cancel).await?;
                let found = match draft::read(&text, &subject, &endpoint.model) {
                    Ok(protocol) => return Ok(protocol),
                    Err(_) if stop == Stop::CutOff => CUT_OFF.to_owned(),
                    Err(error) => endpoint.clean(&error.to_string()),
                };
                if found == problem {
                    // A small model copies its last reply for as long as it can see it.
                    tries = vec![Message::user(prompt::afresh(&task, &found))];
                } else if !text.is_empty() {
                    let echo: String = text.chars().take(MAX_ECHOED_CHARACTERS).collect();
                    let repair = Message::user(prompt::repair(&found));
                    tries.extend([Message::assistant(echo), repair]);
                }
                problem = found;
            }
            let advice = if problem == CUT_OFF { " (--max-tokens raises the limit)" } else { "" };
            Err(Error::failed(format!(
                "the model gave no valid protocol in {} tries; in the last, {problem}{advice}",
                MAX_REPAIRS + 1
            )))
        }
    }

    pub fn analyse(
        &self,
        outcome: &Outcome,
    ) -> impl AsyncFnOnce(&Cancel) -> Result<Analysis> + Send + use<> {
        let prompt = context::fit(self.0.context, &[], |detail| prompt::analysis(outcome, detail));
        let assistant = self.clone();
        async move |cancel| {
            let text = assistant.prose(prompt?, cancel).await?;
            Ok(Analysis { model: assistant.0.model, text })
        }
    }

    async fn prose(&self, prompt: Prompt, cancel: &Cancel) -> Result<String> {
        let Reply { text, stop } = client::call(&self.0, &mut request(prompt), cancel).await?;
        match (text.is_empty(), stop) {
            (true, Stop::CutOff) => {
                Err(Error::failed("the model reached the token limit before it answered; raise it"))
            }
            (true, _) => Err(Error::failed("the model's reply is empty")),
            (false, Stop::CutOff) => Ok(format!("{text}\n[cut off at the token limit]")),
            (false, _) => Ok(text),
        }
    }
}

impl std::fmt::Display for Assistant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Endpoint { model, host, url, key, is_loopback, .. } = &self.0;
        let is_exposed = key.is_some() && url.starts_with("http:") && !is_loopback;
        write!(
            f,
            "{model} at {host}{}",
            if is_exposed { " (the key goes unencrypted)" } else { "" }
        )
    }
}

fn request(prompt: Prompt) -> Request {
    Request { prompt, schema: None, limit_name: "max_tokens" }
}
