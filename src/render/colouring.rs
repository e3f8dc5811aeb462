//! What colours the agents: their world, or any one of their fields.

use std::sync::LazyLock;

use encase::ShaderType;
use glam::{UVec2, Vec2};

use crate::engine::{Field, Population, ScalarKind};
use crate::gpu::{Bindings, Uniform};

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

/// From low to high. Lightness rises all the way, so the order needs no colour vision.
pub const RAMP: [[f32; 3]; 5] = [
    [0.045, 0.055, 0.520],
    [0.330, 0.050, 0.560],
    [0.820, 0.120, 0.230],
    [1.000, 0.420, 0.060],
    [0.980, 0.930, 0.300],
];

/// What `agent_colour` in `render/colouring.wgsl` does. By default, nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Colouring {
    /// A number runs along the ramp, and an id gets a hue of its own.
    pub field: Option<&'static str>,
    /// The values at the ramp's two ends.
    pub range: [f32; 2],
    /// All but this founder's descendants are dimmed.
    pub family: Option<u64>,
}

/// The twin of that in `render/colouring.wgsl`.
#[derive(Debug, Default, ShaderType)]
pub struct ColouringRule {
    field: Field,
    founder: Field,
    range: Vec2,
    family: UVec2,
    kind: u32,
    has_family: u32,
    summary: u32,
}

impl Colouring {
    /// What `render/palette.wgsl` needs.
    pub fn palette() -> Bindings {
        Bindings::default().colours("SPECIES_COLOURS", &SPECIES_COLOURS).colours("RAMP", &RAMP)
    }

    /// The fields that agents can be coloured by: all but places, directions and single ids.
    pub fn fields(agents: &Population) -> Vec<&'static str> {
        let shown =
            agents.scalars().map(|(_, scalar)| scalar).filter(|scalar| match &scalar.kind {
                ScalarKind::Float(_) | ScalarKind::Count | ScalarKind::Integer => scalar.is_shown,
                ScalarKind::Label(_) => scalar.name != "species",
                ScalarKind::Id => scalar.name == "founder",
            });
        shown.map(|scalar| scalar.name).collect()
    }

    /// Moves the ramp's ends a frame's worth towards `range`, so that colours stay calm.
    pub fn ease_towards(&mut self, range: [f32; 2]) {
        const EASING: f32 = 0.05;
        self.range.iter_mut().zip(range).for_each(|(end, to)| *end += EASING * (to - *end));
    }

    /// In the world's own colours, the far view goes by species.
    fn read_field(&self) -> Option<&'static str> {
        self.field.or(Some("species"))
    }

    pub fn uniform(&self, agents: &Population) -> Uniform<ColouringRule> {
        static RULE: LazyLock<Uniform<ColouringRule>> =
            LazyLock::new(|| Uniform::new("colouring", &ColouringRule::default()));
        let scalar = self.field.and_then(|name| agents.scalar(name));
        let family = self.family.unwrap_or(0);
        let summary =
            match self.read_field().and_then(|name| agents.scalar(name)).map(|s| &s.1.kind) {
                _ if self.family.is_some() => 0,
                None | Some(ScalarKind::Id) => 0,
                Some(ScalarKind::Label(_)) => 2,
                Some(_) => 1,
            };
        RULE.holding(&ColouringRule {
            summary,
            field: agents.field(self.read_field()).0,
            founder: agents.field(Some("founder")).0,
            range: self.range.into(),
            family: UVec2::new(family as u32, (family >> 32) as u32),
            kind: scalar.map_or(0, |(_, scalar)| match scalar.kind {
                ScalarKind::Float(_) => 1,
                ScalarKind::Count => 2,
                ScalarKind::Label(_) => 3,
                ScalarKind::Id => 4,
                ScalarKind::Integer => 5,
            }),
            has_family: (self.family.is_some() && agents.scalar("founder").is_some()).into(),
        })
    }

    /// What `render/colouring.wgsl` needs. Only the bindings depend on the field, not the source.
    pub fn bindings(&self, agents: &Population) -> Bindings {
        Self::palette()
            .with("colouring", &self.uniform(agents))
            .with("colour_words", agents.field(self.read_field()).1)
            .with("family_words", agents.field(Some("founder")).1)
    }
}
