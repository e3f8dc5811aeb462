//! The third pass: shaders and a blueprint, from the plan. It decides nothing.
//!
//! A shader is a template from `wgsl/world_file`, after a generated part: the user's functions, the
//! helpers that they call, and the skeletons that load, check and store what they use. None of that
//! depends on a parameter's value.

mod blueprint;
mod columns;
mod globals;
mod measuring;
mod mutation;
mod parameters;
mod picture;
mod relations;
mod rewrite;
mod shader;
mod sites;
mod turns;
mod wide;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::language::Site;
use super::plan::Plan;
use super::read::listed;
use crate::error::Result;
use shader::Writer;

#[derive(Debug)]
pub struct Emitted {
    pub plan: Plan,
    /// The generated part of each shader.
    pub shaders: BTreeMap<Site, Arc<str>>,
}

impl Emitted {
    pub fn new(plan: Plan) -> Result<Self> {
        let shaders = (plan.shaders.iter())
            .map(|(site, shader)| Ok((*site, Writer { plan: &plan, shader }.wgsl()?.into())));
        Ok(Self { shaders: shaders.collect::<Result<_>>()?, plan })
    }
}

/// One statement to a line, for a hole in a function's body.
fn lines(statements: impl IntoIterator<Item = String>) -> String {
    statements.into_iter().map(|statement| format!("    {statement}\n")).collect()
}

/// An `#import` for each file that is wanted.
fn imports(files: &[(bool, &str)]) -> String {
    let wanted = files.iter().filter(|(is_wanted, _)| *is_wanted);
    wanted.map(|(_, file)| format!("#import {file}\n")).collect()
}

fn storage(name: &str, element: &str, is_written: bool) -> String {
    let access = if is_written { "read_write" } else { "read" };
    format!("var<storage, {access}> {name}: array<{element}>;\n")
}
