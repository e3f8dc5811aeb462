//! Assembles a WGSL module from the files in `wgsl/`.
//!
//! Two things are added to plain WGSL. `#import common/random` includes a file, once. A line that
//! starts with `var<uniform>` or `var<storage` gets its binding number here, and its buffer from
//! the [`Scope`] by the variable's name.

use include_dir::{Dir, include_dir};

use super::{Buffer, Launch, Scope};
use crate::error::{Error, Result};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/wgsl");

/// A complete WGSL module, and the buffers of its one bind group in order.
#[derive(Debug)]
pub struct Shader {
    pub path: &'static str,
    pub source: String,
    pub(super) bindings: Vec<(Buffer, wgpu::BufferBindingType)>,
    uniforms_as_storage: bool,
}

impl Shader {
    pub fn assemble(path: &'static str, scope: &Scope, launch: Launch) -> Result<Self> {
        let Launch { workgroup_size, fold_width, uniforms_as_storage } = launch;
        let source = format!(
            "const WORKGROUP_SIZE = {workgroup_size}u;\nconst FOLD_WIDTH = {fold_width}u;\n"
        );
        let mut shader = Self { path, source, bindings: Vec::new(), uniforms_as_storage };
        let declarations = scope.buffers.iter().map(|(_, buffer)| &*buffer.declaration);
        let (mut seen, mut included) = (vec![""], Vec::new());
        for text in declarations.chain(scope.snippets.iter().map(String::as_str)) {
            if !seen.contains(&text) {
                seen.push(text);
                shader.append(text, scope, &mut included)?;
            }
        }
        shader.include(path, scope, &mut included)?;
        Ok(shader)
    }

    pub fn buffers(&self) -> impl Iterator<Item = Buffer> {
        self.bindings.iter().map(|(buffer, _)| buffer.clone())
    }

    fn include(&mut self, path: &str, scope: &Scope, included: &mut Vec<String>) -> Result<()> {
        if included.iter().any(|known| known == path) {
            return Ok(());
        }
        included.push(path.to_owned());
        let text = FILES.get_file(format!("{path}.wgsl")).and_then(|file| file.contents_utf8());
        let text = text.ok_or_else(|| Error::gpu(format!("there is no shader {path}.wgsl")))?;
        self.append(text, scope, included)
    }

    fn append(&mut self, text: &str, scope: &Scope, included: &mut Vec<String>) -> Result<()> {
        for line in text.lines() {
            match line.strip_prefix("#import ") {
                Some(import) => self.include(import.trim(), scope, included)?,
                None => self.push(line, scope)?,
            }
        }
        Ok(())
    }

    fn push(&mut self, line: &str, scope: &Scope) -> Result<()> {
        if let Some(rest) = line.strip_prefix("var<uniform>").filter(|_| self.uniforms_as_storage) {
            return self.push(&format!("var<storage>{rest}"), scope);
        }
        if let Some((name, kind)) = resource(line) {
            let (_, buffer) = scope.buffers.iter().find(|(n, _)| n == name).ok_or_else(|| {
                Error::gpu(format!("{}.wgsl binds `{name}`, which is not in scope", self.path))
            })?;
            self.source += &format!("@group(0) @binding({}) ", self.bindings.len());
            self.bindings.push((buffer.clone(), kind));
        }
        self.source.extend([line, "\n"]);
        Ok(())
    }
}

/// The name and kind of the buffer that `line` declares.
fn resource(line: &str) -> Option<(&str, wgpu::BufferBindingType)> {
    let (space, rest) = line.strip_prefix("var<")?.split_once('>')?;
    let kind = match space {
        "uniform" => wgpu::BufferBindingType::Uniform,
        "storage" => wgpu::BufferBindingType::Storage { read_only: true },
        "storage, read_write" => wgpu::BufferBindingType::Storage { read_only: false },
        _ => return None,
    };
    Some((rest.split_once(':')?.0.trim(), kind))
}
