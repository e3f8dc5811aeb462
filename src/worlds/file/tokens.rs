//! Splits WGSL into words and signs, and sets its comments aside.
//!
//! naga is given the text without its comments, so both agree on what is code.

use super::problem::{Checked, Problem, Span};
use crate::typos;

#[derive(Debug)]
pub struct Tokens {
    /// The text with spaces for its comments, so that every byte keeps its place.
    pub code: String,
    pub spans: Vec<Span>,
    /// What follows each `//!`.
    pub world_docs: Vec<Span>,
    /// What follows each `///`.
    pub item_docs: Vec<Span>,
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

fn word_length(rest: &str) -> usize {
    let is_number = !is_word(rest);
    let is_decimal = is_number && !rest.starts_with("0x");
    let mut previous = ' ';
    let ends = |c: char| {
        let is_exponent_sign = is_decimal && "+-".contains(c) && "eE".contains(previous);
        previous = c;
        !(c.is_alphanumeric() || c == '_' || (is_number && c == '.') || is_exponent_sign)
    };
    rest.find(ends).unwrap_or(rest.len())
}

/// Block comments nest.
fn block_comment_length(rest: &str) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        let change = match rest.as_bytes().get(at..at + 2)? {
            b"/*" => 1,
            b"*/" => -1,
            _ => 0,
        };
        (depth, at) = (depth + change, at + if change == 0 { 1 } else { 2 });
        if depth == 0 {
            return Some(at);
        }
    }
}

impl Tokens {
    pub fn of(text: &str) -> Checked<Self> {
        let (code, spans, world_docs, item_docs) = Default::default();
        let mut tokens = Self { code, spans, world_docs, item_docs };
        while let Some(first) = text[tokens.code.len()..].chars().next() {
            let (at, rest) = (tokens.code.len(), &text[tokens.code.len()..]);
            let length = if rest.starts_with("//") {
                rest.find('\n').unwrap_or(rest.len())
            } else if rest.starts_with("/*") {
                let unclosed = || Problem::at(&(at..at + 2), "this comment is never closed");
                block_comment_length(rest).ok_or_else(unclosed)?
            } else if first.is_alphanumeric()
                || first == '_'
                || (first == '.' && rest[1..].starts_with(|c: char| c.is_ascii_digit()))
            {
                word_length(rest)
            } else if first.is_ascii() {
                1
            } else {
                let problem = format!("WGSL has no character U+{:04X}", u32::from(first));
                let problem = Problem::at(&(at..at + first.len_utf8()), problem);
                return Err(problem.hints(typos::cause(&first.to_string())));
            };
            tokens.push(&rest[..length]);
        }
        Ok(tokens)
    }

    fn push(&mut self, piece: &str) {
        let Span { start, end } = self.code.len()..self.code.len() + piece.len();
        if piece.starts_with("//") || piece.starts_with("/*") {
            self.world_docs.extend(piece.starts_with("//!").then_some(start + 3..end));
            self.item_docs.extend(piece.starts_with("///").then_some(start + 3..end));
            self.code.extend(piece.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        } else {
            self.spans.extend((!piece.trim().is_empty()).then_some(start..end));
            self.code += piece;
        }
    }

    /// Past either end it is empty.
    pub fn get(&self, index: usize) -> &str {
        self.spans.get(index).map_or("", |span| &self.code[span.clone()])
    }

    pub fn before(&self, index: usize) -> &str {
        self.get(index.wrapping_sub(1))
    }

    /// The token that holds this byte, or else the next.
    pub fn index_at(&self, byte: usize) -> usize {
        self.spans.partition_point(|span| span.end <= byte)
    }

    /// For each opening bracket, the token that closes it.
    pub fn partners(&self) -> Checked<Vec<usize>> {
        let (mut partners, mut open) = (vec![0; self.spans.len()], Vec::new());
        let unclosed = |index: usize| {
            Problem::at(&self.spans[index], format!("this `{}` is never closed", self.get(index)))
        };
        for index in 0..self.spans.len() {
            let opener = match self.get(index) {
                "(" | "[" | "{" => {
                    open.push(index);
                    continue;
                }
                ")" => "(",
                "]" => "[",
                "}" => "{",
                _ => continue,
            };
            match open.pop() {
                Some(start) if self.get(start) == opener => partners[start] = index,
                Some(start) if self.get(start) != "{" => return Err(unclosed(start)),
                _ => {
                    let message = format!("this `{}` has no `{opener}` before it", self.get(index));
                    return Err(Problem::at(&self.spans[index], message));
                }
            }
        }
        open.pop().map_or(Ok(partners), |start| Err(unclosed(start)))
    }
}
