//! The choices about the window itself, which last from one day to the next.

use serde::{Deserialize, Serialize};

pub const NAME: &str = "preferences";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// The name of the side panel's tab, unless that is closed.
    pub tab: Option<String>,
    /// The side panel's width, and its width for the editor.
    pub side_points: f32,
    pub editor_points: f32,
    pub brush_points: f32,
    /// That of the interface.
    pub zoom: f32,
    /// Whether the user has had enough of the welcome card.
    pub has_got_it: bool,
    pub video_size: [u32; 2],
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            tab: Some("Graphs".to_owned()),
            side_points: 340.0,
            editor_points: 620.0,
            brush_points: 40.0,
            zoom: 1.0,
            has_got_it: false,
            video_size: crate::platform::Encoder::USUAL_SIZE,
        }
    }
}
