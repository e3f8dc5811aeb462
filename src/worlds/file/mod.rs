//! Worlds that are written in one WGSL file, as docs/world-files.md describes.
//!
//! The compiler has three passes, [`read`], [`plan`] and [`emit`], and its result is a blueprint like
//! that of a world in Rust. [`language`] lists the words that a file may use.

mod emit;
mod language;
mod limits;
mod origin;
mod plan;
mod problem;
mod read;
mod skeleton;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value, json};

use crate::engine::lattice_spans::Spans;
use crate::engine::neighbours::Search;
use crate::error::{Error, Result};
use crate::gpu::{KernelConfig, MAX_STORAGE_BUFFERS, Program, Shader};
use crate::worlds::{Blueprint, Room, Scale, parameters};
use emit::Emitted;
pub use limits::MAX_FILE_BYTES;
use origin::FileOrigin;
use plan::{Allowance, Plan};
use problem::{Checked, Problem};
use read::Parsed;

/// A world file that has been read and checked.
#[derive(Debug)]
pub struct WorldFile {
    pub origin: FileOrigin,
    /// For a device with all the storage buffers that teem uses.
    widest: Arc<Emitted>,
    /// For all others.
    by_allowance: Mutex<HashMap<Allowance, Arc<Emitted>>>,
}

/// Control characters could steer the terminal that shows an error, and only `\n` ends a line.
fn printable(text: &str) -> String {
    let is_control = |c: char| c.is_control() || ['\u{2028}', '\u{2029}'].contains(&c);
    text.chars().map(|c| if is_control(c) && c != '\n' && c != '\t' { ' ' } else { c }).collect()
}

fn planned(text: &str) -> Checked<Plan> {
    Plan::new(Parsed::read(text)?.into(), Allowance::WIDEST)
}

impl WorldFile {
    /// A user's file. `path` only names it, and is never read.
    pub fn compile(path: &str, text: &str) -> Result<Self> {
        let origin = FileOrigin::new(printable(path), false);
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(origin.blame(Problem::general("a world file holds at most 100 kB"), ""));
        }
        let world = Self::new(origin, &printable(text))?;
        // So that no fault of the compiler's waits for the first use of a tool.
        let defaults = world.widest.plan.parameters.defaults();
        let device = KernelConfig { storage_buffers: MAX_STORAGE_BUFFERS, ..Default::default() };
        let room = Room { device, ..Room::default() };
        for program in world.blueprint(&defaults, Scale::default(), room)?.programs() {
            Shader::assemble(&program, KernelConfig::default())
                .map_err(|why| world.failure(&why))?;
        }
        Ok(world)
    }

    pub fn built_in(name: &str, text: &str) -> Result<Self> {
        Self::new(FileOrigin::new(format!("{name}.wgsl"), true), text)
    }

    fn new(origin: FileOrigin, text: &str) -> Result<Self> {
        let plan = planned(text).map_err(|problem| origin.blame(problem, text))?;
        Ok(Self { origin, widest: Emitted::new(plan)?.into(), by_allowance: Mutex::default() })
    }

    /// The text of a snapshot of version 2, edited where it is now an error so that it means what
    /// it meant then.
    pub fn migrated(text: &str) -> String {
        let check = |text: &str| {
            let plan = planned(text)?;
            let at = |end| plan.stocks(&plan.parameters.at_end(&Value::Null, end), 1.0).map(drop);
            ["default", "minimum", "maximum"].into_iter().try_for_each(at)
        };
        let mut text = text.to_owned();
        for _ in 0..limits::MAX_MIGRATIONS {
            let is_short = text.len() as u64 <= MAX_FILE_BYTES;
            let problem = is_short.then(|| check(&text).err()).flatten();
            let Some((span, meaning)) = problem.and_then(|it| it.migration) else { break };
            text.replace_range(span, &meaning);
        }
        text
    }

    fn failure(&self, why: &Error) -> Error {
        let problem = Problem::general(format!("teem cannot build this world: {why}"));
        self.origin.blame(problem, self.text())
    }

    fn emitted_for(&self, allowance: Allowance) -> Result<Arc<Emitted>> {
        let mut known = self.by_allowance.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(emitted) = known.get(&allowance) {
            return Ok(emitted.clone());
        }
        let plan = Plan::new(self.widest.plan.parsed.clone(), allowance);
        let plan = plan.map_err(|problem| self.origin.blame(problem, self.text()))?;
        let is_widest = plan.layout == self.widest.plan.layout;
        let emitted = if is_widest { self.widest.clone() } else { Emitted::new(plan)?.into() };
        Ok(known.entry(allowance).or_insert(emitted).clone())
    }

    pub fn blueprint(&self, values: &Value, scale: Scale, room: Room) -> Result<Blueprint> {
        let plan = &self.widest.plan;
        let fits_one = |sizes| plan.fits_one_wide_column(&sizes, room.device.largest_buffer);
        let cuts_wide_arrays =
            plan.layout.wide_columns <= 1 || !plan.sizes(values, scale, room).is_ok_and(fits_one);
        let with = |storage_buffers, spans| {
            let emitted = self.emitted_for(Allowance { storage_buffers, cuts_wide_arrays })?;
            emitted.blueprint(&self.origin, values, scale, room, spans)
        };
        let fits = |program: &Program| {
            let shader = Shader::assemble(program, KernelConfig::default());
            shader.is_ok_and(|shader| shader.storage_buffers() <= room.device.storage_buffers)
        };
        // A large lattice spans several buffers, if the agents can leave it so many.
        let spans = plan.wanted_spans(values, scale, room).unwrap_or_default();
        for given_up in (0..=spans.extra()).filter(|_| spans.extra() > 0) {
            let blueprint = with(room.device.storage_buffers.saturating_sub(given_up), spans)?;
            if blueprint.programs().iter().all(fits) {
                return Ok(blueprint);
            }
        }
        with(room.device.storage_buffers, Spans::default())
    }

    pub fn text(&self) -> &str {
        &self.widest.plan.parsed.tree.text
    }

    /// The first sentence of its `//!` comment.
    pub fn description(&self) -> &str {
        let prose = &self.widest.plan.doc().prose;
        prose.split_once(". ").map_or(prose.trim_end_matches('.'), |(first, _)| first)
    }

    /// In the form that a world in Rust derives.
    pub fn schema(&self) -> Value {
        let plan = &self.widest.plan;
        let mut properties = plan.parameters.properties.clone();
        if plan.step.meets {
            let mut search = parameters::schema::<Search>().to_value();
            if let Some(keys) = search.as_object_mut() {
                keys.retain(|key, _| key != "$schema" && key != "title");
            }
            properties.insert("neighbours".to_owned(), search);
        }
        json!({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "description": plan.doc().prose,
            "type": "object",
            "properties": properties,
        })
    }
}
