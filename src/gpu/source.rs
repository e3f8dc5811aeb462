//! Joins the files in `wgsl/` into one module, and remembers where each line came from.
//!
//! One thing is added to plain WGSL: the line `#import common/random` includes that file, once.

use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::{KernelConfig, Program};
use crate::error::{Error, Result};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/wgsl");

/// The generated texts that come before a program's file, each once. With its path, they decide the
/// whole source.
pub fn preludes(program: &Program, config: KernelConfig) -> Vec<Arc<str>> {
    let (KernelConfig { workgroup_size, fold_width, .. }, bindings) = (config, &program.bindings);
    let mut preludes = vec![
        format!("const WORKGROUP_SIZE = {workgroup_size}u;\nconst FOLD_WIDTH = {fold_width}u;")
            .into(),
    ];
    let declarations = bindings.buffers.iter().map(|(_, buffer)| &buffer.declaration);
    for prelude in declarations.chain(&bindings.preludes) {
        if !prelude.is_empty() && !preludes.contains(prelude) {
            preludes.push(prelude.clone());
        }
    }
    preludes
}

#[derive(Default)]
pub struct Source {
    pub text: String,
    /// For each line, its file and its number there. Generated lines have no file.
    origins: Vec<(Option<&'static str>, usize)>,
    included: Vec<&'static str>,
}

impl Source {
    pub fn of(program: &Program, config: KernelConfig) -> Result<Self> {
        let mut source = Self::default();
        preludes(program, config).iter().try_for_each(|prelude| source.append(None, prelude))?;
        source.include(program.path).map(|()| source)
    }

    fn include(&mut self, path: &str) -> Result<()> {
        let (file, text) = shader_file(path)?;
        if self.included.contains(&file) {
            return Ok(());
        }
        self.included.push(file);
        self.append(Some(file), text)
    }

    fn append(&mut self, file: Option<&'static str>, text: &str) -> Result<()> {
        for (line, number) in text.lines().zip(1..) {
            if let Some(import) = line.strip_prefix("#import ") {
                self.include(import.trim())?;
            } else {
                self.text.extend([line, "\n"]);
                self.origins.push((file, number));
            }
        }
        Ok(())
    }

    /// An error that names the file and line that someone wrote, and shows the line.
    pub fn blame(&self, at: Option<naga::SourceLocation>, why: impl std::fmt::Display) -> Error {
        let index = at.and_then(|at| (at.line_number as usize).checked_sub(1));
        let found = index.and_then(|i| Some((self.origins.get(i)?, self.text.lines().nth(i)?)));
        Error::gpu(match found {
            Some(((Some(file), number), line)) => format!("{file}:{number}: {why}\n{line}"),
            Some((_, line)) => format!("generated code: {why}\n{line}"),
            None => why.to_string(),
        })
    }
}

/// The name and text of `wgsl/<path>.wgsl`.
pub fn shader_file(path: &str) -> Result<(&'static str, &'static str)> {
    let file = FILES.get_file(format!("{path}.wgsl"));
    let found = file.and_then(|file| Some((file.path().to_str()?, file.contents_utf8()?)));
    found.ok_or_else(|| Error::gpu(format!("there is no shader {path}.wgsl")))
}
