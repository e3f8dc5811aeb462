//! How the replicates of a batch share buffers, and whether two worlds can.
//!
//! Each buffer holds every replicate's part in turn, padded to the largest. Uniforms that the host
//! writes are too large for that, so together they are a replicate's *settings*, in one storage buffer.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use naga::valid::GlobalUse;
use wgpu::BufferBindingType;

use super::buffer::Start;
use super::cache::{Cache, Key};
use super::replication::{Access, MAX_UNIFORM_BYTES, Replication, SETTINGS_BINDING, SPAN_BINDING};
use super::shader::{ModuleKey, Variable};
use super::{Array, Buffer, Footprint, Gpu, KernelConfig, Shader};
use crate::error::{Error, Result};

/// What [`BatchLayout::settings`] gives, for each replicate.
pub static SETTINGS: LazyLock<Array<u8>> = LazyLock::new(|| Array::zeroed("batch settings", 0));

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// One copy serves all.
    Common,
    Setting,
    Own,
}

impl Buffer {
    fn role(&self) -> Role {
        match self.contents {
            _ if self.is_common || self.start == Start::Constant => Role::Common,
            Some(_) => Role::Setting,
            None => Role::Own,
        }
    }
}

#[derive(Clone)]
struct Entry {
    /// Its largest view.
    buffer: Buffer,
    /// A replicate's part begins at a multiple of this, and so at an element of every view.
    unit: u64,
    is_uniform: bool,
}

impl Entry {
    fn stride(&self) -> u64 {
        self.buffer.bytes().next_multiple_of(self.unit)
    }
}

#[derive(Clone)]
pub struct BatchLayout {
    entries: Vec<Entry>,
    /// The source of each shader, and what the constants that they bind hold.
    sources: Vec<Arc<str>>,
    constants: Vec<Arc<[u8]>>,
    /// The most storage buffers that one of them binds in a batch.
    storage_buffers: u32,
}

impl Key for (ModuleKey, Replication) {
    fn is_users(&self) -> bool {
        self.0.is_users()
    }
}

/// The bytes of one element, once a single value has become an array of them.
fn element_bytes(variable: &Variable) -> u64 {
    u64::from(variable.element_bytes).next_multiple_of(if variable.is_array { 1 } else { 16 })
}

fn common_multiple(a: u64, b: u64) -> u64 {
    (1..=b).map(|times| times * a).find(|multiple| multiple % b == 0).unwrap_or(a)
}

impl BatchLayout {
    /// For a world that runs `shaders`, and keeps `lasting` whether they use those or not.
    pub fn of(shaders: &[Shader], lasting: impl Iterator<Item = Buffer>) -> Self {
        let bindings = || shaders.iter().flat_map(|shader| &shader.bindings);
        let views = lasting.chain(bindings().map(|(_, buffer)| buffer.clone()));
        let entry = |buffer| Entry { buffer, unit: 16, is_uniform: false };
        let mut entries: Vec<_> = Buffer::merged(views).into_iter().map(entry).collect();
        let places: HashMap<_, _> = entries.iter().map(|it| it.buffer.id).zip(0..).collect();
        for (variable, buffer) in bindings().filter(|(_, buffer)| buffer.role() == Role::Own) {
            let entry: &mut Entry = &mut entries[places[&buffer.id]];
            entry.unit = common_multiple(entry.unit, element_bytes(variable));
            entry.is_uniform |= variable.is_uniform;
        }
        let bound = |shader: &Shader| {
            let is_storage = |(variable, buffer): &&(Variable, Buffer)| {
                variable.kind != BufferBindingType::Uniform && buffer.role() != Role::Setting
            };
            1 + shader.bindings.iter().filter(is_storage).count() as u32
        };
        let constants = bindings().filter(|(_, buffer)| buffer.start == Start::Constant);
        Self {
            entries,
            sources: shaders.iter().map(|shader| shader.source.clone()).collect(),
            constants: constants.filter_map(|(_, buffer)| buffer.contents.clone()).collect(),
            storage_buffers: shaders.iter().map(bound).max().unwrap_or(0),
        }
    }

    /// Whether the two differ only in their sizes and settings.
    pub fn is_like(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|layout| {
            let buffers = layout.entries.iter().map(|entry| &entry.buffer);
            buffers.map(|buffer| (&buffer.label, buffer.contents().map(<[u8]>::len)))
        });
        self.sources == other.sources && self.constants == other.constants && ours.eq(theirs)
    }

    /// What tells its shaders from those of another world.
    pub fn sources(&self) -> &[Arc<str>] {
        &self.sources
    }

    /// With room for `other` too, which is [like](Self::is_like) it. `None` if it has that already.
    pub fn widened(&self, other: &Self) -> Option<Self> {
        let mut widened = None;
        for (index, (own, theirs)) in self.entries.iter().zip(&other.entries).enumerate() {
            if theirs.stride() > own.stride() {
                let buffer = &mut widened.get_or_insert_with(|| self.clone()).entries[index].buffer;
                (buffer.length, buffer.element_bytes) =
                    (theirs.buffer.length, theirs.buffer.element_bytes);
            }
        }
        widened
    }

    /// Its buffers, in the same order as those of any that is like it.
    pub fn buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.entries.iter().map(|entry| &entry.buffer).chain([&**SETTINGS])
    }

    fn with_role(&self, role: Role) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.buffer.role() == role)
    }

    /// Those of which each replicate has a part.
    pub(super) fn own_buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.with_role(Role::Own).map(|entry| &entry.buffer).chain([&**SETTINGS])
    }

    fn settings_bytes(&self) -> u64 {
        self.with_role(Role::Setting).map(Entry::stride).sum()
    }

    /// The values of its uniforms.
    pub fn settings(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for entry in self.with_role(Role::Setting) {
            let end = bytes.len() + entry.stride() as usize;
            bytes.extend(entry.buffer.contents().unwrap_or_default());
            bytes.resize(end, 0);
        }
        bytes
    }

    /// The bytes from one replicate's part to the next, which are 0 where all share one.
    pub(super) fn stride(&self, buffer: &Buffer) -> u64 {
        match buffer.id == SETTINGS.id {
            true => self.settings_bytes(),
            false => (self.with_role(Role::Own).find(|entry| entry.buffer.label == buffer.label))
                .map_or(0, Entry::stride),
        }
    }

    /// The buffers to allocate for so many replicates.
    pub(super) fn allocations(&self, replicates: u32) -> Vec<Buffer> {
        let sized = |buffer: &Buffer, stride: u64, least: u64| {
            let length = (stride * u64::from(replicates)).max(least) / 16;
            Buffer { length, element_bytes: Some(16), ..buffer.clone() }
        };
        // An array of uniforms has a fixed length, and its binding must cover that.
        let own = self.with_role(Role::Own).map(|entry| {
            sized(&entry.buffer, entry.stride(), u64::from(entry.is_uniform) * MAX_UNIFORM_BYTES)
        });
        let common = self.with_role(Role::Common).map(|entry| entry.buffer.clone());
        own.chain(common).chain([sized(&SETTINGS, self.settings_bytes(), 0)]).collect()
    }

    /// The memory that each replicate takes.
    pub fn replicate_bytes(&self) -> u64 {
        let own =
            self.with_role(Role::Own).map(|it| it.stride() << u32::from(it.buffer.has_twin()));
        own.sum::<u64>() + self.settings_bytes()
    }

    /// How many replicates fit in `room` on a device.
    pub fn most_replicates(&self, gpu: &Gpu, room: Footprint) -> u32 {
        let limit = |entry: &Entry| match entry.is_uniform {
            true => MAX_UNIFORM_BYTES.min(room.largest) / entry.stride(),
            false => room.largest / entry.stride(),
        };
        let fixed =
            MAX_UNIFORM_BYTES * self.entries.iter().filter(|it| it.is_uniform).count() as u64;
        let limits = self.with_role(Role::Own).map(limit).chain([
            room.largest / self.settings_bytes().max(1),
            room.total.saturating_sub(fixed) / self.replicate_bytes(),
        ]);
        let can_bind = self.storage_buffers <= gpu.most_storage_buffers();
        limits.min().filter(|_| can_bind).unwrap_or(0) as u32
    }

    /// `shader` for these replicates of a batch.
    pub fn replicated(
        &self,
        shader: &Shader,
        replicates: Range<u32>,
        config: KernelConfig,
    ) -> Result<Shader> {
        static KNOWN: LazyLock<Cache<(ModuleKey, Replication), Arc<str>>> =
            LazyLock::new(Cache::default);
        let (mut variables, mut bindings) = (Vec::new(), Vec::new());
        let mut span = vec![replicates.start, replicates.len() as u32];
        for (variable, buffer) in &shader.bindings {
            let missing = || Error::gpu(format!("a batch has no buffer `{}`", buffer.label));
            let (bytes, is_uniform) = (element_bytes(variable), variable.is_uniform);
            let (access, stride) = match buffer.role() {
                Role::Common => {
                    bindings.push((variable.clone(), buffer.clone()));
                    continue;
                }
                Role::Setting => {
                    let settings = || self.with_role(Role::Setting);
                    let place = settings().position(|entry| entry.buffer.label == buffer.label);
                    let before = settings().take(place.ok_or_else(missing)?);
                    (Access::Setting(before.map(Entry::stride).sum()), 0)
                }
                Role::Own => {
                    bindings.push((variable.clone(), buffer.clone()));
                    let stride = Some(self.stride(buffer)).filter(|s| *s > 0 && s % bytes == 0);
                    let value = Access::Value { bytes, is_uniform };
                    let access = if variable.is_array { Access::Elements } else { value };
                    (access, stride.ok_or_else(missing)? / bytes)
                }
            };
            variables.push((variable.name.to_string(), access));
            span.push(stride as u32);
        }
        span.resize(span.len().next_multiple_of(4), 0);

        let read_only = BufferBindingType::Storage { read_only: true };
        let added = |name: &str, number, kind| Variable {
            name: name.into(),
            number,
            kind,
            element_bytes: 0,
            is_array: false,
            is_uniform: false,
            usage: GlobalUse::READ,
        };
        let uniforms_as_storage = config.uniforms_as_storage;
        let kind = if uniforms_as_storage { read_only } else { BufferBindingType::Uniform };
        bindings.push((added("span", SPAN_BINDING, kind), Buffer::constant_table("span", &span)));
        if variables.iter().any(|(_, access)| matches!(access, Access::Setting(_))) {
            bindings.push((added("settings", SETTINGS_BINDING, read_only), (**SETTINGS).clone()));
        }
        let settings_bytes = self.settings_bytes();
        let replication = Replication { variables, settings_bytes, uniforms_as_storage };
        let source = KNOWN.get_or_build((shader.key(), replication.clone()), || {
            replication.apply(&shader.source).map(Arc::from)
        })?;
        let (path, is_checked) = (format!("batch/{}", shader.path), shader.is_checked);
        Ok(Shader { path, source, is_checked, bindings })
    }
}
