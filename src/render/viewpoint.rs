//! How a world is shown, in terms that hold for a picture of any size: a scenario's `[view]`.

use glam::{Vec2, Vec3};

use super::{Camera, Framing, Look};

/// What is left out is the world's own choice.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Viewpoint {
    /// The place in the middle of the picture: two or three coordinates, or none.
    pub centre: Vec<f32>,
    /// That of the picture at the centre, in world units.
    pub height: Option<f32>,
    /// In degrees, like the next.
    pub yaw: Option<f32>,
    pub pitch: Option<f32>,
    /// The id of an agent that the camera stays on while it lives.
    pub follow: Option<u64>,
    /// The field that colours the agents.
    pub colour: Option<String>,
    pub trails: Option<bool>,
    pub glow: Option<bool>,
}

impl Viewpoint {
    /// That of a picture of `viewport` pixels.
    pub fn of(camera: &Camera, viewport: Vec2, look: &Look, follow: Option<u64>) -> Self {
        let angles = (!camera.is_flat()).then(|| camera.angles().map(f32::to_degrees));
        Self {
            centre: camera.focus.to_array()[..if camera.is_flat() { 2 } else { 3 }].to_vec(),
            height: Some(camera.pixel_size(viewport) * viewport.y),
            yaw: angles.map(|angles| angles.x),
            pitch: angles.map(|angles| angles.y),
            follow,
            colour: look.colouring.field.clone(),
            trails: Some(look.trails),
            glow: Some(look.glow),
        }
    }

    /// Whether it says anything of the camera.
    pub fn is_placed(&self) -> bool {
        let has_number = [self.height, self.yaw, self.pitch].iter().any(Option::is_some);
        has_number || !self.centre.is_empty() || self.follow.is_some()
    }

    pub fn camera(&self, framing: Framing, viewport: Vec2) -> Camera {
        let mut camera = Camera::new(framing);
        camera.look_at(match self.centre[..] {
            [x, y, z] => Vec3::new(x, y, z),
            [x, z] if camera.is_landscape() => Vec3::new(x, framing.centre.y, z),
            [x, y] => Vec3::new(x, y, framing.centre.z),
            _ => framing.centre,
        });
        let own = camera.angles();
        let [yaw, pitch] = [self.yaw, self.pitch].map(|degrees| degrees.map(f32::to_radians));
        camera.turn_to(Vec2::new(yaw.unwrap_or(own.x), pitch.unwrap_or(own.y)));
        match self.height {
            Some(height) => camera.span(height, viewport),
            None => camera.fill(viewport),
        }
        camera
    }
}
