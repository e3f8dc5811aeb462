//! A chat server on loopback that follows a script. The binary's tests use it too.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

/// A whole HTTP response. An empty one is a server that never answers.
pub fn response(status: u16, headers: &str, body: &str) -> String {
    let length = body.len();
    format!("HTTP/1.1 {status} X\r\n{headers}content-length: {length}\r\n\r\n{body}")
}

pub fn chat(text: &str, finish_reason: &str) -> String {
    let choice = json!({ "message": { "content": text }, "finish_reason": finish_reason });
    response(200, "", &json!({ "choices": [choice] }).to_string())
}

pub struct Mock {
    pub address: String,
    /// The head, in lower case, and the body of each request.
    pub requests: Receiver<(String, Value)>,
}

impl Mock {
    pub fn new(script: Vec<String>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let (sender, requests) = channel();
        std::thread::spawn(move || {
            for response in script {
                let (mut stream, _) = listener.accept().unwrap();
                sender.send(read_request(&stream)).ok();
                if response.is_empty() {
                    stream.read_to_end(&mut Vec::new()).ok();
                }
                stream.write_all(response.as_bytes()).ok();
            }
        });
        Self { address, requests }
    }

    pub fn received(&self) -> Vec<(String, Value)> {
        self.requests.try_iter().collect()
    }
}

fn read_request(stream: &TcpStream) -> (String, Value) {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).unwrap() > 2 {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    let mut body = vec![0; length.parse().unwrap()];
    reader.read_exact(&mut body).unwrap();
    (head, serde_json::from_slice(&body).unwrap())
}
