//! What colours the agents: their world, or any one of their fields.

use serde_json::json;

use crate::engine::{Population, ScalarKind};
use crate::gpu::{Buffer, Scope};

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

impl Colouring {
    pub(super) fn palette() -> Scope {
        Scope::default().colours("SPECIES_COLOURS", &SPECIES_COLOURS).colours("RAMP", &RAMP)
    }

    pub(super) fn uniform(&self, agents: &Population) -> Buffer {
        let field = self.field.and_then(|name| agents.scalar(name));
        let founder = agents.scalar("founder");
        let stride = |found: Option<(usize, _)>| found.map_or(0, |(c, _)| agents.columns[c].stride);
        let family = self.family.unwrap_or(0);
        let value = json!({
            "kind": field.map_or(0, |(_, scalar)| match scalar.kind {
                ScalarKind::Float(_) => 1,
                ScalarKind::Count => 2,
                ScalarKind::Label(_) => 3,
                ScalarKind::Id => 4,
            }),
            "stride": stride(field),
            "word": field.map_or(0, |(_, scalar)| scalar.word),
            "range": self.range,
            "has_family": self.family.is_some() && founder.is_some(),
            "family": [family as u32, (family >> 32) as u32],
            "family_stride": stride(founder),
            "family_word": founder.map_or(0, |(_, scalar)| scalar.word),
        });
        Buffer::uniform(&format!("{} colouring", agents.name), "Colouring", &value)
    }

    /// What `render/colouring.wgsl` needs. Only the bindings depend on the field, not the source.
    pub fn scope(&self, agents: &Population) -> Scope {
        let words = |name: Option<&str>| {
            let column = name.and_then(|name| agents.scalar(name)).map_or(0, |(column, _)| column);
            agents.state_buffer(&agents.columns[column]).declaring("")
        };
        Self::palette()
            .with("colouring", self.uniform(agents))
            .with("colour_words", words(self.field))
            .with("family_words", words(Some("founder")))
    }
}
