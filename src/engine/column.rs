//! An agent's fields, declared once. From a [`Column`] come its WGSL struct, its columns in CSV
//! files, its place in the census and the ranges that files are checked against.

use std::ops::RangeInclusive;

use super::hash::threefry;

use crate::units::exact;

/// Ids are below this, so that files can write them as signed numbers.
pub const ID_LIMIT: u64 = 1 << 63;

/// The one member of a [`Column::row`].
const ROW: &str = "words";

/// One array of agent data. An element of one, two or four words moves in one load.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// The WGSL variable.
    pub name: &'static str,
    /// The WGSL struct.
    pub element: &'static str,
    pub scalars: Vec<Scalar>,
    pub storage: Storage,
    /// The words that hold its fields. Padding may follow.
    pub words: u32,
    alignment: u32,
    /// Each member of the struct, with its type.
    members: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// At the agent's slot, and moved by the sort. For what every step reads.
    Moving,
    /// As `Moving`, but a step also writes all of it anew, into a spare set of its own.
    Rewritten,
    /// In the pool, at the entry that the agent's handle names. It stays there for life.
    Pooled,
}

/// One number of an agent, as files name it.
#[derive(Clone, Debug, PartialEq)]
pub struct Scalar {
    pub name: String,
    /// Where it starts in its column's element.
    pub word: u32,
    pub kind: ScalarKind,
    /// The census sums a gene, and bins it over its range.
    pub is_gene: bool,
    /// Whether the inspector lists it, and the census has its mean. A place or a direction says nothing of what an agent is like.
    pub is_shown: bool,
    /// It follows from the rest of the state, and is worked out before that is read.
    pub is_derived: bool,
    pub unit: Option<String>,
    pub packing: Option<Packing>,
    /// The ends of a whole number's range, where that is narrower than its type.
    pub ends: Option<[i64; 2]>,
}

/// How a float lies in half a word: as a signed count of steps. Every GPU gets the same bits from
/// that, and needs no support for 16-bit floats.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Packing {
    /// 0 or 16.
    pub shift: u32,
    /// A power of two, so that a number reads back exactly.
    pub step: f32,
    /// The counts that are within the range.
    pub least: i16,
    pub most: i16,
}

impl Packing {
    /// The finest for this range, unless no two of its numbers lie within it.
    pub fn covering([low, high]: [f32; 2]) -> Option<Self> {
        let needed = f64::from(low.abs().max(high.abs())) / f64::from(i16::MAX);
        let step = 2f32.powi(needed.log2().ceil().max(-100.0) as i32);
        let (least, most) = ((low / step).ceil() as i16, (high / step).floor() as i16);
        (least < most).then_some(Self { shift: 0, step, least, most })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScalarKind {
    Float(RangeInclusive<f32>),
    Count,
    Integer,
    /// An index into these names.
    Label(Vec<String>),
    /// Two words. All ones is nobody, which files write as -1.
    Id,
}

impl ScalarKind {
    pub fn is_bool(&self) -> bool {
        matches!(self, Self::Label(names) if names == &["false", "true"])
    }
}

impl Column {
    pub fn new(name: &'static str, element: &'static str) -> Self {
        let (scalars, members, words) = Default::default();
        let (storage, alignment) = (Storage::Moving, 1);
        Self { name, element, scalars, storage, words, alignment, members }
    }

    /// Who an agent is, which the engine writes, like the next two. Apart, none of the three is
    /// wider than four words, which holds the most agents where an adapter limits a buffer's size.
    /// [Joined](Self::joined), they take one binding.
    pub fn identity(has_parents: bool) -> Self {
        let column = Self::new("identities", "Identity").stored(Storage::Pooled).id("id");
        if has_parents { column.id("parent") } else { column }
    }

    pub fn second_parent() -> Self {
        Self::new("mates", "Mate").stored(Storage::Pooled).id("second_parent")
    }

    /// For a population with parents. It has room for a field of the world's own.
    pub fn lineage() -> Self {
        Self::new("lineages", "Lineage").stored(Storage::Pooled).id("founder").count("generation")
    }

    /// One column with the members of `parts`, in their order, and stored like the first.
    pub fn joined(name: &'static str, element: &'static str, parts: &[Self]) -> Self {
        let mut joined = Self::new(name, element);
        for part in parts {
            let moved = |own: &Scalar| Scalar { word: joined.words + own.word, ..own.clone() };
            joined.scalars.extend(part.scalars.iter().map(moved));
            joined.members.extend(part.members.iter().cloned());
            joined.words += part.words;
            joined.alignment = joined.alignment.max(part.alignment);
        }
        joined.stored(parts.first().map_or(Storage::Moving, |first| first.storage))
    }

    /// A row of plain words, in which each scalar knows its word. It is for more than fits in registers.
    pub fn row(
        name: &'static str,
        element: &'static str,
        words: u32,
        scalars: impl IntoIterator<Item = Scalar>,
    ) -> Self {
        Self {
            scalars: scalars.into_iter().collect(),
            words,
            members: vec![(ROW.to_owned(), format!("array<u32, {words}>"))],
            ..Self::new(name, element)
        }
    }

    pub fn stored(self, storage: Storage) -> Self {
        Self { storage, ..self }
    }

    /// Words per element.
    pub fn stride(&self) -> u32 {
        self.words.next_multiple_of(self.alignment)
    }

    /// Genes, which the census sums and bins.
    pub fn genes<const N: usize>(
        name: &'static str,
        element: &'static str,
        genes: [&str; N],
        range: RangeInclusive<f32>,
    ) -> Self {
        let gene =
            |name| Scalar { is_gene: true, ..Scalar::new(name, ScalarKind::Float(range.clone())) };
        genes.into_iter().map(gene).fold(Self::new(name, element), Self::scalar)
    }

    /// A 2D or 3D position, with a range per axis. A population's first column starts with it.
    pub fn position(self, ranges: &[RangeInclusive<f32>]) -> Self {
        let axes = ["x", "y", "z"].into_iter().zip(ranges.iter().cloned().map(ScalarKind::Float));
        let axes = axes.map(|(name, kind)| Scalar { is_shown: false, ..Scalar::new(name, kind) });
        self.member("position", &format!("vec{}f", ranges.len()), axes)
    }

    pub fn velocity(self, dimensions: usize, limit: f32) -> Self {
        let axes =
            ["vx", "vy", "vz"].map(|name| Scalar::new(name, ScalarKind::Float(-limit..=limit)));
        self.member("velocity", &format!("vec{dimensions}f"), axes.into_iter().take(dimensions))
    }

    pub fn float(self, name: &str, range: RangeInclusive<f32>) -> Self {
        self.scalar(Scalar::new(name, ScalarKind::Float(range)))
    }

    pub fn count(self, name: &str) -> Self {
        self.scalar(Scalar::new(name, ScalarKind::Count))
    }

    /// One of several names. The census goes by the label called `species`.
    pub fn label(self, name: &str, names: impl IntoIterator<Item: ToString>) -> Self {
        let names = names.into_iter().map(|name| name.to_string()).collect();
        self.scalar(Scalar::new(name, ScalarKind::Label(names)))
    }

    /// Marks the last field as [derived](Scalar::is_derived). No step writes a pooled one, so the
    /// window does not show it.
    pub fn derived(mut self) -> Self {
        if let Some(last) = self.scalars.last_mut() {
            (last.is_derived, last.is_shown) = (true, self.storage != Storage::Pooled);
        }
        self
    }

    /// Gives the last field its unit, or each axis of a position.
    pub fn unit(mut self, unit: &str) -> Self {
        let count = if self.members.len() == 1 { self.scalars.len() } else { 1 };
        self.scalars
            .iter_mut()
            .rev()
            .take(count)
            .for_each(|last| last.unit = Some(unit.to_owned()));
        self
    }

    fn id(self, name: &str) -> Self {
        self.scalar(Scalar::new(name, ScalarKind::Id))
    }

    fn scalar(self, scalar: Scalar) -> Self {
        self.member(&scalar.name.clone(), scalar.kind.wgsl_type(), [scalar])
    }

    /// A member of the struct, and the numbers that it is made of.
    pub fn member(
        mut self,
        name: &str,
        wgsl_type: &str,
        scalars: impl IntoIterator<Item = Scalar>,
    ) -> Self {
        self.members.push((name.to_owned(), wgsl_type.to_owned()));
        let alignment = match wgsl_type {
            "vec3f" => 4,
            "vec2f" | "vec2u" => 2,
            _ => 1,
        };
        self.alignment = self.alignment.max(alignment);
        for scalar in scalars {
            let word = self.words;
            self.words += if matches!(scalar.kind, ScalarKind::Id) { 2 } else { 1 };
            self.scalars.push(Scalar { word, ..scalar });
        }
        self
    }

    pub(super) fn declaration(&self) -> String {
        let members = self.members.iter().map(|(name, ty)| format!("    {name}: {ty},\n"));
        format!("struct {} {{\n{}}}\n", self.element, members.collect::<String>())
    }

    /// WGSL that declares its buffer, for a kernel that writes it.
    pub(super) fn writable(&self) -> String {
        format!("var<storage, read_write> {}: array<{}>;\n", self.name, self.element)
    }

    pub(super) fn is_row(&self) -> bool {
        matches!(&self.members[..], [(name, _)] if name == ROW)
    }

    /// WGSL that copies one element to another.
    pub(super) fn copy(&self, from: &str, to: &str) -> String {
        let [from, to] = [from, to].map(|index| format!("{}[{index}]", self.name));
        match self.is_row() {
            true => format!(
                "    for (var i = 0u; i < {}u; i++) {{ {to}.words[i] = {from}.words[i]; }}\n",
                self.words
            ),
            false => format!("    {to} = {from};\n"),
        }
    }
}

impl ScalarKind {
    pub fn wgsl_type(&self) -> &'static str {
        match self {
            Self::Float(_) => "f32",
            Self::Count | Self::Label(_) => "u32",
            Self::Integer => "i32",
            Self::Id => "vec2u",
        }
    }
}

impl Scalar {
    /// A signed float is taken for a place or a direction.
    pub fn new(name: &str, kind: ScalarKind) -> Self {
        let is_shown = !matches!(&kind, ScalarKind::Float(range) if *range.start() < 0.0);
        Self {
            name: name.to_owned(),
            word: 0,
            kind,
            is_gene: false,
            is_shown,
            is_derived: false,
            unit: None,
            packing: None,
            ends: None,
        }
    }

    /// The bits of this scalar in an element of its column.
    pub fn get(&self, element: &[u32]) -> u64 {
        let word = self.word as usize;
        if let Some(Packing { shift, step, .. }) = self.packing {
            return (f32::from((element[word] >> shift) as i16) * step).to_bits().into();
        }
        let high = if matches!(self.kind, ScalarKind::Id) { element[word + 1] } else { 0 };
        u64::from(high) << 32 | u64::from(element[word])
    }

    /// One of the two nearest values that a packed number can hold, with the given one as their
    /// mean over all `salt`s. Any other value stays as it is.
    pub fn rounded_at_random(&self, bits: u64, salt: u64) -> u64 {
        let Some(Packing { step, shift, .. }) = self.packing else { return bits };
        let random = threefry(salt, bits << 32 | u64::from(self.word << 5 | shift)) as u32;
        let steps =
            f64::from(f32::from_bits(bits as u32) / step) + f64::from(random) / 2f64.powi(32);
        (steps.floor() as f32 * step).to_bits().into()
    }

    pub fn put(&self, element: &mut [u32], bits: u64) {
        let word = &mut element[self.word as usize];
        *word = match self.packing {
            Some(Packing { shift, step, least, most }) => {
                let steps = (f32::from_bits(bits as u32) / step).round_ties_even() as i16;
                *word & !(0xffff << shift) | u32::from(steps.clamp(least, most) as u16) << shift
            }
            None => bits as u32,
        };
        if matches!(self.kind, ScalarKind::Id) {
            element[self.word as usize + 1] = (bits >> 32) as u32;
        }
    }

    /// A label is its index, and nobody is -1.
    pub fn number(&self, element: &[u32]) -> f64 {
        match (&self.kind, self.get(element)) {
            (ScalarKind::Float(_), bits) => f32::from_bits(bits as u32).into(),
            (ScalarKind::Integer, bits) => (bits as i32).into(),
            (_, bits) => bits as i64 as f64,
        }
    }

    /// Text that reads back exactly.
    pub fn text(&self, element: &[u32]) -> String {
        self.text_of(self.get(element))
    }

    pub fn text_of(&self, bits: u64) -> String {
        match (&self.kind, bits) {
            (ScalarKind::Float(_), bits) => exact(f32::from_bits(bits as u32)),
            (ScalarKind::Label(names), index) => {
                names.get(index as usize).cloned().unwrap_or_default()
            }
            (ScalarKind::Integer, bits) => (bits as i32).to_string(),
            (_, bits) => (bits as i64).to_string(),
        }
    }

    /// The bits of an allowed value, from text as [`Self::text`] writes it. A label may also be
    /// given by its index, and a whole number as `3.0`.
    pub fn parse(&self, text: &str) -> Option<u64> {
        let named = |names: &[String]| names.iter().position(|n| n.eq_ignore_ascii_case(text));
        let bits = match &self.kind {
            ScalarKind::Float(_) => text.parse::<f32>().ok()?.to_bits().into(),
            ScalarKind::Label(names) if let Some(index) = named(names) => index as u64,
            _ => match text.parse() {
                Ok(whole) => self.bits_of_whole(whole)?,
                Err(_) => self.bits_of_float(text.parse().ok()?)?,
            },
        };
        self.allows(bits).then_some(bits)
    }

    /// The bits that stand for a whole number in this field, which may not allow them.
    pub fn bits_of_whole(&self, whole: i64) -> Option<u64> {
        match self.kind {
            ScalarKind::Float(_) => Some((whole as f32).to_bits().into()),
            ScalarKind::Integer => i32::try_from(whole).ok().map(|n| (n as u32).into()),
            ScalarKind::Count | ScalarKind::Id | ScalarKind::Label(_) => Some(whole as u64),
        }
    }

    /// The same for any number.
    pub fn bits_of_float(&self, float: f64) -> Option<u64> {
        match self.kind {
            ScalarKind::Float(_) => Some((float as f32).to_bits().into()),
            // Past 2^53 a float is no longer exact.
            _ if float.fract() == 0.0 && float.abs() < 9e15 => self.bits_of_whole(float as i64),
            _ => None,
        }
    }

    /// For a count or an integer.
    pub fn whole_range(&self) -> RangeInclusive<i64> {
        let [least, most] = match self.kind {
            ScalarKind::Integer => [i32::MIN.into(), i32::MAX.into()],
            _ => [0, u32::MAX.into()],
        };
        let [low, high] =
            self.ends.map_or([least, most], |ends| ends.map(|end| end.clamp(least, most)));
        low..=high
    }

    /// Whether a file may give this value. A world keeps its own values within the same range.
    pub fn allows(&self, bits: u64) -> bool {
        match &self.kind {
            ScalarKind::Float(range) => range.contains(&f32::from_bits(bits as u32)),
            ScalarKind::Count => {
                bits <= u32::MAX.into() && self.whole_range().contains(&(bits as i64))
            }
            ScalarKind::Integer => {
                bits <= u32::MAX.into() && self.whole_range().contains(&(bits as i32).into())
            }
            ScalarKind::Label(names) => bits < names.len() as u64,
            ScalarKind::Id => bits < ID_LIMIT || (bits == u64::MAX && self.name != "id"),
        }
    }

    /// What [`Self::allows`] accepts, in words.
    pub fn range(&self) -> String {
        match &self.kind {
            ScalarKind::Float(range) if *range.end() == f32::MAX => "a finite number".to_owned(),
            ScalarKind::Float(range) => {
                let is_axis = ["x", "y", "z"].contains(&self.name.as_str());
                let place = if is_axis { ", inside the world" } else { "" };
                format!("a number from {} to {}{place}", range.start(), range.end())
            }
            ScalarKind::Count | ScalarKind::Integer => {
                let (low, high) = self.whole_range().into_inner();
                format!("a whole number from {low} to {high}")
            }
            ScalarKind::Label(names) => format!("one of {}", names.join(", ")),
            ScalarKind::Id => "an id, a whole number from 0 to 2^63 - 1".to_owned(),
        }
    }
}
