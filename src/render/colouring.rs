//! What colours the agents: their world, or any one of their fields.

use std::sync::OnceLock;

use encase::ShaderType;
use glam::{UVec4, Vec2};

use crate::engine::ancestry::{Ancestry, Family, LABELS, LabelSet};
use crate::engine::{Field, Population, ScalarKind};
use crate::error::{Error, Result};
use crate::gpu::{Bindings, Buffer, Uniform};

/// Eight colours that stay apart under the common kinds of colour blindness, after Okabe and Ito,
/// brightened for a dark ground. In linear light.
pub const SPECIES_COLOURS: [[f32; 3]; 8] = [
    [0.093, 0.503, 0.930],
    [0.950, 0.380, 0.010],
    [0.790, 0.210, 0.480],
    [0.010, 0.560, 0.290],
    [0.900, 0.820, 0.070],
    [0.850, 0.100, 0.020],
    [0.060, 0.140, 0.900],
    [0.780, 0.780, 0.800],
];

/// What world files call those.
pub const COLOUR_NAMES: [&str; 8] =
    ["blue", "orange", "pink", "green", "yellow", "red", "indigo", "white"];

/// From low to high. Lightness rises all the way, so the order needs no colour vision.
pub const RAMP: [[f32; 3]; 5] = [
    [0.045, 0.055, 0.520],
    [0.330, 0.050, 0.560],
    [0.820, 0.120, 0.230],
    [1.000, 0.420, 0.060],
    [0.980, 0.930, 0.300],
];

const NO_FAMILY_COLOUR: u32 = 0x44_3c_38;

/// In place of a field: the families of the tree, unless the world has a field of this name.
pub const FAMILY: &str = "family";

/// What `agent_colour` in `render/colouring.wgsl` does. By default, nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Colouring {
    /// A number runs along the ramp, and an id gets a hue of its own.
    pub field: Option<String>,
    /// The values at the ramp's two ends.
    pub range: [f32; 2],
    /// All others are dimmed.
    pub lit: Option<Lit>,
    /// By label, with a byte for each of the square roots of red, green and blue.
    pub family_colours: [u32; LABELS],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lit {
    /// This founder's descendants.
    Founder(u64),
    Families(LabelSet),
}

/// The twin of that in `render/colouring.wgsl`.
#[derive(Debug, ShaderType)]
pub struct ColouringRule {
    field: Field,
    lit_field: Field,
    /// A founder's id, or a bit for each label.
    lit_key: [UVec4; 2],
    family_colours: [UVec4; LABELS / 4],
    range: Vec2,
    kind: u32,
    lit: u32,
    summary: u32,
}

impl Default for Colouring {
    fn default() -> Self {
        Self::NONE
    }
}

impl Colouring {
    pub const NONE: Self = Self {
        field: None,
        range: [0.0; 2],
        lit: None,
        family_colours: [NO_FAMILY_COLOUR; LABELS],
    };

    /// What `render/palette.wgsl` needs.
    pub fn palette() -> Bindings {
        Bindings::default().colours("SPECIES_COLOURS", &SPECIES_COLOURS).colours("RAMP", &RAMP)
    }

    /// The fields that agents can be coloured by: all but places, directions and single ids.
    pub fn fields(agents: &Population) -> Vec<&str> {
        let shown =
            agents.scalars().map(|(_, scalar)| scalar).filter(|scalar| match &scalar.kind {
                ScalarKind::Float(_) | ScalarKind::Count | ScalarKind::Integer => scalar.is_shown,
                ScalarKind::Label(_) => scalar.name != "species",
                ScalarKind::Id => scalar.name == "founder",
            });
        shown.map(|scalar| scalar.name.as_str()).collect()
    }

    /// The field that a user names. The species are in the world's own colours, and so need none.
    pub fn field_named(agents: &Population, name: &str) -> Result<Option<String>> {
        let (mut fields, name) = (Self::fields(agents), name.trim().to_lowercase());
        fields.extend(agents.scalar("species").map(|(_, species)| species.name.as_str()));
        fields.extend(agents.scalar("parent").map(|_| FAMILY));
        let found = fields.iter().copied().find(|field| *field == name);
        let unknown = || Error::unknown("field", &name, fields.iter().copied());
        found.map(|field| (field != "species").then(|| field.to_owned())).ok_or_else(unknown)
    }

    /// Moves the ramp's ends a frame's worth towards `range`, so that colours stay calm.
    pub fn ease_towards(&mut self, range: [f32; 2]) {
        const EASING: f32 = 0.05;
        self.range.iter_mut().zip(range).for_each(|(end, to)| *end += EASING * (to - *end));
    }

    /// Takes the colours of the living families.
    pub fn adopt(&mut self, families: &[Family]) {
        for family in families {
            let [red, green, blue] = family.colour().map(|light| (255.0 * light.sqrt()) as u8);
            self.family_colours[usize::from(family.label)] =
                u32::from_le_bytes([red, green, blue, 0]);
        }
    }

    fn is_by_family(&self, agents: &Population) -> bool {
        self.field.as_deref() == Some(FAMILY) && agents.scalar(FAMILY).is_none()
    }

    pub fn needs_tree(&self, agents: &Population) -> bool {
        self.is_by_family(agents) || matches!(self.lit, Some(Lit::Families(_)))
    }

    /// What its bindings depend on.
    pub fn sources(&self) -> (Option<String>, bool) {
        (self.field.clone(), matches!(self.lit, Some(Lit::Families(_))))
    }

    /// In the world's own colours, the far view goes by species.
    fn read_field(&self) -> Option<&str> {
        self.field.as_deref().or(Some("species"))
    }

    /// Where the colours come from, and where what is lit.
    fn read_words(&self, agents: &Population) -> [(Field, Buffer); 2] {
        let sources =
            [(self.is_by_family(agents), self.read_field()), (self.sources().1, Some("founder"))];
        sources.map(|(is_of_tree, name)| match is_of_tree {
            true => Ancestry::records(agents),
            false => (agents.field(name).0, (**agents.field(name).1).clone()),
        })
    }

    pub fn uniform(&self, agents: &Population) -> Uniform<ColouringRule> {
        static RULE: OnceLock<Uniform<ColouringRule>> = OnceLock::new();
        let scalar = self.field.as_deref().and_then(|name| agents.scalar(name));
        let summary =
            match self.read_field().and_then(|name| agents.scalar(name)).map(|s| &s.1.kind) {
                _ if self.lit.is_some() => 0,
                None | Some(ScalarKind::Id) => 0,
                Some(ScalarKind::Label(_)) => 2,
                Some(_) => 1,
            };
        let (lit, lit_key) = match self.lit {
            Some(Lit::Founder(id)) if agents.scalar("founder").is_some() => {
                (1, [UVec4::new(id as u32, (id >> 32) as u32, 0, 0); 2])
            }
            Some(Lit::Families(labels)) => (2, labels.vectors()),
            _ => (0, [UVec4::ZERO; 2]),
        };
        let [(field, _), (lit_field, _)] = self.read_words(agents);
        let rule = ColouringRule {
            field,
            lit_field,
            lit_key,
            family_colours: std::array::from_fn(|i| {
                UVec4::from_slice(&self.family_colours[4 * i..])
            }),
            range: self.range.into(),
            kind: match scalar.map(|(_, scalar)| &scalar.kind) {
                Some(ScalarKind::Float(_)) => 1,
                Some(ScalarKind::Count) => 2,
                Some(ScalarKind::Label(_)) => 3,
                Some(ScalarKind::Id) => 4,
                Some(ScalarKind::Integer) => 5,
                None if self.is_by_family(agents) => 6,
                None => 0,
            },
            lit,
            summary,
        };
        RULE.get_or_init(|| Uniform::new("colouring", &rule)).holding(&rule)
    }

    /// What `render/colouring.wgsl` needs. Only the bindings depend on the field, not the source.
    pub fn bindings(&self, agents: &Population) -> Bindings {
        let [(_, colour_words), (_, lit_words)] = self.read_words(agents);
        (Self::palette().with("colouring", &self.uniform(agents)))
            .with("colour_words", &colour_words)
            .with("lit_words", &lit_words)
    }
}
