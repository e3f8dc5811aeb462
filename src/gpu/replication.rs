//! Rewrites a kernel to serve a whole batch, with `workgroup_id.z` as the replicate.
//!
//! Only the way to each buffer changes, so slots, ids, scans and random keys stay a replicate's own.
//! The replicate is passed to every function, since WGSL takes a private variable to differ between
//! threads, and would then refuse the barriers that depend on a replicate's counts.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use crate::error::{Error, Result};

/// What WebGPU guarantees of one binding.
pub const MAX_UNIFORM_BYTES: u64 = 65_536;
/// Binding numbers that no shader reaches by itself.
pub const SPAN_BINDING: u32 = 254;
pub const SETTINGS_BINDING: u32 = 255;

/// The names that new code uses. A user's local variable must not hide them.
const OWN_NAMES: [&str; 4] = ["REPLICATE", "teem_span", "teem_settings", "u32"];

/// How a replicate finds its part of a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// An array without a length, which has all replicates' elements in turn.
    Elements,
    /// One value, which becomes an element of so many bytes.
    Value { bytes: u64, is_uniform: bool },
    /// It lies at this offset in the replicate's settings.
    Setting(u64),
}

/// All that the rewriting depends on, besides the source. No size of a world is among it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Replication {
    /// The uniform `span` has the first replicate, their count, and a stride for each of these.
    pub variables: Vec<(String, Access)>,
    pub settings_bytes: u64,
    pub uniforms_as_storage: bool,
}

/// Each word or sign, with its place. Comments are left out.
fn tokens(source: &str) -> Vec<(usize, &str)> {
    let is_word = |c: char| c == '_' || !(c.is_ascii_punctuation() || c.is_whitespace());
    let (mut tokens, mut rest) = (Vec::new(), source.trim_start());
    while let Some(first) = rest.chars().next() {
        let is_comment = rest.starts_with("//");
        let end = match first {
            _ if is_comment => rest.find('\n'),
            _ if is_word(first) => rest.find(|c| !is_word(c)),
            _ => Some(1),
        };
        let (token, after) = rest.split_at(end.unwrap_or(rest.len()));
        tokens.extend((!is_comment).then_some((source.len() - rest.len(), token)));
        rest = after.trim_start();
    }
    tokens
}

/// A block, or the head of a `for`, with the names that hide a buffer's within it.
#[derive(Default)]
struct Scope<'a> {
    names: Vec<&'a str>,
    is_loop_head: bool,
}

struct Rewriter<'a> {
    replication: &'a Replication,
    source: &'a str,
    tokens: Vec<(usize, &'a str)>,
    functions: HashSet<&'a str>,
    /// In the order of the source.
    edits: Vec<(Range<usize>, String)>,
    wrappers: String,
    /// The type of each setting, by its offset.
    settings: BTreeMap<u64, &'a str>,
}

impl Replication {
    pub fn apply(&self, source: &str) -> Result<String> {
        let tokens = tokens(source);
        let functions = tokens.windows(2).filter(|pair| pair[0].1 == "fn").map(|pair| pair[1].1);
        let (functions, (edits, wrappers, settings)) = (functions.collect(), Default::default());
        let mut rewriter =
            Rewriter { replication: self, source, tokens, functions, edits, wrappers, settings };
        let mut at = 0;
        while at < rewriter.tokens.len() {
            at = match rewriter.word(at) {
                "var" => rewriter.variable(at),
                "fn" => rewriter.function(at)?,
                _ => at + 1,
            };
        }
        Ok(rewriter.text())
    }
}

impl<'a> Rewriter<'a> {
    fn word(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |(_, word)| word)
    }

    fn start(&self, at: usize) -> usize {
        self.tokens.get(at).map_or(self.source.len(), |(start, _)| *start)
    }

    fn next(&self, from: usize, word: &str) -> usize {
        (from..self.tokens.len()).find(|at| self.word(*at) == word).unwrap_or(self.tokens.len())
    }

    fn replace(&mut self, at: usize, text: String) {
        self.edits.push((self.start(at)..self.start(at) + self.word(at).len(), text));
    }

    fn rename_local(&mut self, at: usize) {
        if OWN_NAMES.contains(&self.word(at)) {
            self.replace(at, format!("teem_local_{}", self.word(at)));
        }
    }

    /// The place of the name that the `var`, `let` or `const` at `at` declares.
    fn declared_by(&self, at: usize) -> usize {
        if self.word(at + 1) == "<" { self.next(at, ">") + 1 } else { at + 1 }
    }

    fn access(&self, name: &str) -> Option<(usize, Access)> {
        let mut variables = self.replication.variables.iter().enumerate();
        variables.find(|(_, (known, _))| known == name).map(|(index, (_, it))| (index, *it))
    }

    /// Takes a global variable, and returns the place after it.
    fn variable(&mut self, at: usize) -> usize {
        let (name, end) = (self.declared_by(at), self.next(at, ";"));
        let place = self.start(name + 2)..self.start(end);
        match self.access(self.word(name)) {
            Some((_, Access::Setting(offset))) => {
                self.settings.insert(offset, &self.source[place]);
            }
            Some((index, Access::Value { bytes, is_uniform })) => {
                let (wrapper, ty) = (format!("teem_Value{index}"), &self.source[place.clone()]);
                self.wrappers +=
                    &format!("struct {wrapper} {{ @align(16) @size({bytes}) value: {ty} }}\n");
                let length = is_uniform.then(|| format!(", {}", MAX_UNIFORM_BYTES / bytes));
                self.edits.push((place, format!("array<{wrapper}{}>", length.unwrap_or_default())));
            }
            Some((_, Access::Elements)) | None => {}
        }
        end + 1
    }

    /// The same for a function.
    fn function(&mut self, at: usize) -> Result<usize> {
        let (open, body) = (at + 2, self.next(at, "{"));
        let names: Vec<_> = (open..body).filter(|at| self.word(at + 1) == ":").collect();
        let parameters =
            Scope { names: names.iter().map(|at| self.word(*at)).collect(), is_loop_head: false };
        if self.word(at + 1) != "main" {
            self.replace(open, "(REPLICATE: u32, ".to_owned());
            names.into_iter().for_each(|name| self.rename_local(name));
            return self.body(body + 1, parameters);
        }
        let builtin = Some(self.next(open, "workgroup_id")).filter(|builtin| *builtin < body);
        let group = builtin.map_or("teem_group", |builtin| self.word(builtin + 2));
        if builtin.is_none() {
            self.replace(open, format!("(@builtin(workgroup_id) {group}: vec3u, "));
        }
        let opening = format!(
            "{{\n    if {group}.z >= teem_span.count {{ return; }}\n    \
             let REPLICATE = teem_span.first + {group}.z;"
        );
        self.replace(body, opening);
        self.body(body + 1, parameters)
    }

    fn body(&mut self, mut at: usize, parameters: Scope<'a>) -> Result<usize> {
        let (mut scopes, mut brackets, mut declared) = (vec![parameters], Vec::new(), None);
        while let Some(scope) = scopes.last_mut().filter(|_| at < self.tokens.len()) {
            match self.word(at) {
                "{" => scopes.push(Scope::default()),
                "for" => scopes.push(Scope { is_loop_head: true, ..Scope::default() }),
                "}" => {
                    scopes.pop();
                    scopes.pop_if(|scope| scope.is_loop_head);
                }
                "var" | "let" | "const" => {
                    at = self.declared_by(at);
                    declared = Some(self.word(at));
                    self.rename_local(at);
                }
                // A name is in force only after its own declaration.
                ";" => scope.names.extend(declared.take()),
                "." => at += usize::from(self.word(at + 1).starts_with(char::is_alphabetic)),
                "[" => brackets.push(false),
                "]" if brackets.pop() == Some(true) => self.replace(at, ")]".to_owned()),
                name if scopes.iter().any(|scope| scope.names.contains(&name)) => {
                    self.rename_local(at)
                }
                "REPLICATES" => self.replace(at, "teem_span.count".to_owned()),
                name if self.functions.contains(name) && self.word(at + 1) == "(" => {
                    self.replace(at + 1, "(REPLICATE, ".to_owned());
                }
                name => match self.access(name) {
                    Some((index, Access::Elements)) if self.word(at + 1) == "[" => {
                        at += 1;
                        brackets.push(true);
                        self.replace(at, format!("[REPLICATE * teem_span.stride{index} + u32("));
                    }
                    Some((_, Access::Elements)) => {
                        return Err(Error::gpu(format!("a batch can only index `{name}`")));
                    }
                    Some((index, Access::Value { .. })) => self
                        .replace(at, format!("{name}[REPLICATE * teem_span.stride{index}].value")),
                    Some((_, Access::Setting(offset))) => {
                        self.replace(at, format!("teem_settings[REPLICATE].at{offset}"));
                    }
                    None => {}
                },
            }
            at += 1;
        }
        Ok(at)
    }

    fn text(self) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for (place, new) in &self.edits {
            text.extend([&self.source[copied..place.start], new]);
            copied = place.end;
        }
        let Replication { variables, settings_bytes, uniforms_as_storage } = self.replication;
        let strides: String = (0..variables.len()).map(|i| format!(", stride{i}: u32")).collect();
        let space = if *uniforms_as_storage { "storage" } else { "uniform" };
        text += &format!(
            "{}{}struct teem_Span {{ first: u32, count: u32{strides} }}\n\
             @group(0) @binding({SPAN_BINDING}) var<{space}> teem_span: teem_Span;\n",
            &self.source[copied..],
            self.wrappers
        );
        let mut settings = self.settings;
        if !settings.is_empty() {
            settings.entry(0).or_insert("u32");
            let ends = settings.keys().skip(1).chain([settings_bytes]);
            let members: String = (settings.iter().zip(ends))
                .map(|((start, ty), end)| format!("@size({}) at{start}: {ty}, ", end - start))
                .collect();
            text += &format!(
                "struct teem_Settings {{ {members}}}\n@group(0) @binding({SETTINGS_BINDING}) \
                 var<storage> teem_settings: array<teem_Settings>;\n"
            );
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(body: &str) -> Result<String> {
        let variables = vec![
            ("items".to_owned(), Access::Elements),
            ("count".to_owned(), Access::Value { bytes: 16, is_uniform: true }),
            ("rate".to_owned(), Access::Setting(32)),
        ];
        let source = format!(
            "@group(0) @binding(0) var<storage, read_write> items: array<u32>;
             @group(0) @binding(1) var<uniform> count: u32;
             @group(0) @binding(2) var<uniform> rate: u32;
             struct Pair {{ count: u32, items: u32 }}
             fn twice(count: u32) -> u32 {{ return rate * count; }}
             @compute @workgroup_size(1) fn main() {{ {body} }}\n"
        );
        let replication = Replication { variables, settings_bytes: 64, uniforms_as_storage: false };
        let text = replication.apply(&source)?;
        naga::front::wgsl::parse_str(&text).unwrap();
        Ok(text.replace("REPLICATE", "R").replace("teem_span.stride", "s"))
    }

    #[test]
    fn buffers_are_indexed_and_names_that_hide_them_are_left_alone() {
        let text = rewritten(
            "for (var items = 0u; items < 2u; items++) { let count = count + items; _ = count; }
             // items
             items[items[1]] = twice(Pair(count, 1u).count);",
        );
        let text = text.unwrap();
        for expected in [
            "fn twice(R: u32, count: u32) -> u32 { return teem_settings[R].at32 * count; }",
            "items < 2u; items++) { let count = count[R * s1].value + items; _ = count; }",
            "items[R * s0 + u32(items[R * s0 + u32(1)])] = ",
            "twice(R, Pair(count[R * s1].value, 1u).count);",
            "{ @size(32) at0: u32, @size(32) at32: u32, }",
        ] {
            assert!(text.contains(expected), "{expected} is not in\n{text}");
        }
    }

    #[test]
    fn a_whole_array_is_refused() {
        let error = rewritten("items[0] = arrayLength(&items);").unwrap_err();
        assert_eq!(error.to_string(), "a batch can only index `items`");
    }
}
