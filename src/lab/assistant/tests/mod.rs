//! The assistant against a scripted server.

use serde_json::{Value, json};

use super::mock::{Mock, chat, response};
use super::*;
use crate::job::Job;
use crate::platform::Wait;
use crate::testing;

const KEY: &str = "key-for-the-mock";
const GOOD: &str = r#"{"hypothesis": "Less food, fewer alive.", "warmup_seconds": 0,
    "changes": [{"key": "food.spawn_rate", "value": 1250}], "duration_seconds": 5,
    "replicates": 3, "metrics": ["population"]}"#;

fn assistant(mock: &Mock, api: &str, timeout_seconds: u64) -> Assistant {
    let (endpoint, model, api) = (mock.address.clone(), "mock".to_owned(), api.to_owned());
    let (context, key) = Default::default();
    let settings = Settings { endpoint, model, key, api, context, timeout_seconds, max_tokens: 99 };
    Assistant(Endpoint::resolve(&settings, |_| KEY.to_owned()).unwrap())
}

fn subject() -> Subject {
    let census = crate::lab::Figures {
        names: crate::lab::figures::Names::new(["step", "population"]),
        values: vec![60.0, 2468.0],
    };
    Subject { scenario: testing::scenario("primordial", ""), census }
}

fn design_with(api: &str, script: Vec<String>) -> (Result<Protocol>, Vec<(String, Value)>) {
    let mock = Mock::new(script);
    let result = Job::start(assistant(&mock, api, 60).design(subject(), Vec::new(), "Why?"))
        .finish()
        .wait()
        .unwrap();
    (result, mock.received())
}

/// The error, and how many requests led to it.
fn failure(script: Vec<String>) -> (String, usize) {
    let (result, requests) = design_with("", script);
    (result.unwrap_err().to_string(), requests.len())
}

fn error(status: u16, headers: &str, message: &str) -> String {
    response(status, headers, &json!({ "error": { "message": message } }).to_string())
}

#[test]
fn a_chat_request_holds_the_census_the_parameters_and_a_schema() {
    let (protocol, requests) = design_with("", vec![chat(GOOD, "stop")]);
    assert_eq!(protocol.unwrap().designed_by.unwrap(), "mock");
    let (head, body) = &requests[0];
    assert!(head.starts_with("post /v1/chat/completions "), "{head}");
    assert!(head.contains(&format!("authorization: bearer {KEY}")));
    let system = body["messages"][0]["content"].as_str().unwrap();
    assert!(system.contains("population = 2468"));
    assert!(system.contains("food.spawn_rate = 2500.0 (0 to 100000 1/s)"));
    let schema = body["response_format"]["json_schema"]["schema"].to_string();
    assert!(schema.contains("food.spawn_rate") && !schema.contains("founders.count"));
}

#[test]
fn anthropic_has_its_own_request_and_reply() {
    let message = |text: &str, stop: &str| {
        let body = json!({ "content": [{ "type": "text", "text": text }], "stop_reason": stop });
        response(200, "", &body.to_string())
    };
    let script =
        vec![error(529, "", "Overloaded"), message("", "max_tokens"), message(GOOD, "end_turn")];
    let (protocol, requests) = design_with("anthropic", script);
    assert_eq!(protocol.unwrap().replicates, 3);
    let (head, body) = &requests[2];
    assert!(head.starts_with("post /v1/messages ") && head.contains("anthropic-version: "));
    assert!(body["system"].is_string() && body["max_tokens"] == 99);
    assert_eq!(body["output_config"]["format"]["type"], "json_schema");
    // It refuses an empty message, so an empty reply is no part of the next request.
    assert_eq!(body["messages"], requests[1].1["messages"]);
    let (refused, _) = design_with("anthropic", vec![message("", "refusal")]);
    assert!(refused.unwrap_err().to_string().contains("declined"));
}

#[test]
fn a_refused_key_is_not_tried_again_nor_shown() {
    let (error, requests) = failure(vec![error(401, "", &format!("Bad key {KEY}\x1b[2J"))]);
    assert!(error.contains("answered 401: Bad key [key][2J (check the key)"), "{error}");
    assert_eq!(requests, 1);
}

#[test]
fn a_rate_limit_is_waited_out_unless_that_is_long_or_useless() {
    let script = vec![error(429, "Retry-After: 1\r\n", "slow down"), chat(GOOD, "stop")];
    assert!(design_with("", script).0.is_ok());
    let (long, requests) = failure(vec![error(429, "Retry-After: 3600\r\n", "slow down")]);
    assert!(long.contains("a wait of 3600 s") && requests == 1, "{long}");
    let (broke, requests) = failure(vec![error(429, "x-should-retry: false\r\n", "no credit")]);
    assert!(broke.ends_with("no credit") && requests == 1, "{broke}");
}

#[test]
fn a_server_error_is_tried_three_times() {
    let (error, requests) = failure(vec![response(500, "Retry-After: nan\r\n", "oops"); 3]);
    assert!(error.ends_with("answered 500: oops (tried 3 times)") && requests == 3, "{error}");
}

#[test]
fn a_broken_connection_is_tried_again() {
    let whole = chat(GOOD, "stop");
    let (protocol, requests) = design_with("", vec![whole[..whole.len() - 20].to_owned(), whole]);
    assert!(protocol.is_ok() && requests.len() == 2);
}

#[test]
fn what_is_no_chat_reply_is_named_and_not_followed() {
    assert!(failure(vec![response(200, "", "<html>")]).0.contains("not answer as a chat API"));
    assert!(failure(vec![response(200, "", &" ".repeat(3 << 20))]).0.contains("is over 2"));
    let (moved, requests) = failure(vec![response(307, "location: /elsewhere\r\n", "")]);
    assert!(moved.contains("no redirect") && requests == 1, "{moved}");
}

#[test]
fn a_silent_server_times_out() {
    let mock = Mock::new(vec![String::new()]);
    let mut job =
        Job::start(assistant(&mock, "", 1).answer(&subject(), vec![Message::user("Why?")]));
    let error = job.finish().wait().unwrap().unwrap_err().to_string();
    assert!(error.contains("no answer within 1 s"), "{error}");
}

#[test]
fn a_cancelled_call_sends_no_more() {
    let mock = Mock::new(vec![error(429, "Retry-After: 50\r\n", ""), chat(GOOD, "stop")]);
    let mut job = Job::start(assistant(&mock, "", 60).design(subject(), Vec::new(), "Why?"));
    mock.requests.recv().unwrap();
    assert!(job.poll().is_none());
    job.cancel();
    assert!(job.finish().wait().unwrap().unwrap_err().to_string().contains("cancelled"));
    assert!(mock.received().is_empty());
}

#[test]
fn a_request_gives_up_the_options_that_a_server_refuses() {
    let limit = error(400, "", "Use 'max_completion_tokens' instead.");
    let format = error(400, "", "response_format is not supported");
    let (protocol, requests) = design_with("", vec![limit, format.clone(), chat(GOOD, "stop")]);
    let last = &requests[2].1;
    assert!(protocol.is_ok() && last["max_completion_tokens"] == 99);
    assert!(last.get("max_tokens").is_none() && last.get("response_format").is_none());
    assert_eq!(failure(vec![format; 2]).1, 2);
}

#[test]
fn prose_around_the_json_is_no_error() {
    let as_object = GOOD.replace(r#"[{"key": "food.spawn_rate", "value": 1250}]"#, "{CHANGES}");
    let as_object = as_object.replace("CHANGES", r#""food": {"spawn_rate": "1250"}"#);
    for json in [GOOD, &as_object] {
        let text = format!("Sure {{see below}}, é:\n```json\n{json}\n```\nGood luck! }}");
        let protocol = design_with("", vec![chat(&text, "stop")]).0.unwrap();
        let treatment = protocol.treatment(&subject().scenario).unwrap();
        assert_eq!(treatment.nested_values()["food"]["spawn_rate"], 1250.0);
        assert_eq!(Protocol::from_toml(&protocol.to_toml()).unwrap(), protocol);
    }
}

#[test]
fn each_fault_in_a_protocol_goes_back_to_the_model() {
    let edited = |good: &str, bad: &str| chat(&GOOD.replace(good, bad), "stop");
    for (reply, complaint) in [
        (chat(&GOOD[..90], "length"), "cut off"),
        (chat("I would halve the food.", "stop"), "no valid JSON object"),
        (edited("warmup_seconds", "designed_by"), "unknown field `designed_by`"),
        (edited("food.spawn_rate", "food.rate"), "unknown key 'food.rate'"),
        (edited("food.spawn_rate", "founders.count"), "only at step 0"),
        (edited("1250", "1e9"), "from 0 to 100000"),
        (edited("1250", "null"), "changes: "),
        (edited("1250", "2500"), "leave every parameter as it is"),
        (edited(": 3", ": 900"), "replicates = 900 must be from 2 to 20"),
        (edited(": 5", ": -5"), "duration_seconds = -5 must be"),
        (edited("\"population", "\"joy"), "unknown metric 'joy'"),
    ] {
        let (protocol, requests) = design_with("", vec![reply, chat(GOOD, "stop")]);
        let told = requests[1].1["messages"][3]["content"].as_str().unwrap();
        assert!(protocol.is_ok() && told.contains(complaint), "{complaint}: {told}");
    }
}

#[test]
fn repairs_come_to_an_end() {
    let (result, requests) = design_with("", vec![chat("No.", "stop"); 9]);
    assert!(result.unwrap_err().to_string().contains("no valid protocol in 4 tries"));
    // After the same fault twice, the model no longer sees its own replies.
    let lengths = requests.iter().map(|(_, body)| body["messages"].as_array().unwrap().len());
    assert_eq!(lengths.collect::<Vec<_>>(), [2, 4, 2, 2]);
}

#[test]
fn an_answer_that_was_cut_off_says_so() {
    let mock = Mock::new(vec![chat("Because", "length")]);
    let mut job =
        Job::start(assistant(&mock, "", 60).answer(&subject(), vec![Message::user("Why?")]));
    assert_eq!(job.finish().wait().unwrap().unwrap(), "Because\n[cut off at the token limit]");
}

#[test]
fn every_preset_fits_the_usual_local_context_and_a_larger_one_gets_more() {
    for preset in crate::Scenario::preset_names() {
        let scenario = crate::Scenario::preset(preset).unwrap();
        let census = crate::Census::blank(&scenario.blueprint().unwrap());
        let subject = Subject { scenario, census: crate::lab::Figures::of(&census) };
        let messages = vec![Message::user(prompt::design("Why?"))];
        let draft =
            |detail| Prompt { system: subject.briefing(detail), messages: messages.clone() };
        let system = |context| context::fit(Some(context), &[], draft).map(|prompt| prompt.system);
        assert!(system(4096).unwrap().contains("\npopulation = "), "{preset}");
        assert_eq!(system(16_384).unwrap(), subject.briefing(Detail::Full));
        let error = system(1000).unwrap_err().to_string();
        assert!(error.contains("context of 1,000") && error.contains("--context"), "{error}");
    }
}

#[test]
fn a_long_talk_loses_its_oldest_exchanges() {
    let exchange = |n: u32| [Message::user(n.to_string()), Message::assistant("so ".repeat(600))];
    let talk = (0..6).flat_map(exchange).chain([Message::user("Why?")]).collect();
    let mock = Mock::new(vec![chat("Because", "stop")]);
    Job::start(assistant(&mock, "", 60).answer(&subject(), talk)).finish().wait().unwrap().unwrap();
    let sent = mock.received()[0].1["messages"].as_array().unwrap().clone();
    assert!(sent.len() < 14 && sent[1]["role"] == "user");
    assert_eq!([3, 1].map(|back| &sent[sent.len() - back]["content"]), ["5", "Why?"]);
}

#[test]
fn a_server_that_ran_out_of_context_gives_an_error_that_names_it() {
    let counted = |text: &str, reason: &str, read: u64| {
        let choice = json!({ "message": { "content": text }, "finish_reason": reason });
        let usage = json!({ "prompt_tokens": read, "completion_tokens": 48 });
        vec![response(200, "", &json!({ "choices": [choice], "usage": usage }).to_string())]
    };
    let (cut, _) = failure(counted(GOOD, "stop", 1026));
    assert!(cut.contains("cut the prompt to 1,026 tokens, so the model's context"), "{cut}");
    let (full, _) = failure(counted("<think>Hm", "length", 2000));
    assert!(full.contains("at 2,048 tokens, so the model's context"), "{full}");
    assert!(design_with("", counted(GOOD, "stop", 2000)).0.is_ok());
}
