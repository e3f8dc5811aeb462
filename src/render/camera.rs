//! One camera for every world: it looks at a focus, from straight above or from an orbit.

use std::sync::LazyLock;

use encase::ShaderType;
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use crate::gpu::{Bindings, Uniform};

/// What shaders know of the camera. The twin of that in `render/projection.wgsl`.
#[derive(Debug, Default, ShaderType)]
pub(super) struct Projection {
    clip_from_focus: Mat4,
    focus: Vec3,
    pixel_size: f32,
    eye_from_focus: Vec3,
    right: Vec3,
    up: Vec3,
    viewport: Vec2,
    lift: f32,
    period: Vec2,
    inverse_period: Vec2,
}

static PROJECTION: LazyLock<Uniform<Projection>> =
    LazyLock::new(|| Uniform::new("camera", &Projection::default()));

/// Half the vertical field of view of an orbit camera, as a tangent.
const HALF_FIELD: f32 = 0.4;

/// How quickly the camera closes on the agent that it follows, per second.
const FOLLOW_RATE: f32 = 7.0;

/// The [`Framing::margin`] that shows all of a box from any side.
const WHOLE_BOX: f32 = 1.16;

/// What the camera shows at first, and how close it may come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    pub centre: Vec3,
    /// The world's extent. A 2D world has no depth, and its y points down the screen. A landscape
    /// has no height, and is seen from above its ground only.
    pub size: Vec3,
    /// The least height of the view, in world units.
    pub closest: f32,
    /// The radius to which a landscape's corners are rounded off.
    pub rounding: f32,
    /// How far the first view looks down, in radians.
    pub pitch: f32,
    /// The height of the first view of a box, over its diagonal.
    pub margin: f32,
    /// Whether a flat world repeats beyond its edges, as a torus does.
    pub repeats: bool,
}

impl Framing {
    pub fn new(centre: Vec3, size: Vec3, closest: f32) -> Self {
        Self {
            centre,
            size,
            closest,
            rounding: 0.0,
            pitch: 0.38,
            margin: WHOLE_BOX,
            repeats: false,
        }
    }

    /// The height of the first view that shows all of a landscape. `tall` is height over width.
    fn landscape_height(&self, tall: f32) -> f32 {
        let [right, up, back] = Camera::new(*self).axes();
        let inner = (self.size / 2.0 - self.rounding).max(Vec3::ZERO);
        // The distance at which the outermost rounded corner touches one side of the view.
        let clearing = |side: Vec3| {
            let normal = (back + side / HALF_FIELD).with_y(0.0);
            normal.abs().dot(inner) + normal.length() * self.rounding
        };
        let distance =
            [right * tall, -right * tall, -up].map(clearing).into_iter().fold(0.0, f32::max);
        (2.0 * HALF_FIELD * distance).max(self.size.length() * (0.88 * tall).max(0.53))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    framing: Framing,
    pub focus: Vec3,
    /// The height of the view at the focus, as a share of the height that shows the whole world.
    zoom: f32,
    yaw: f32,
    pitch: f32,
}

impl Camera {
    pub fn new(framing: Framing) -> Self {
        Self { framing, focus: framing.centre, zoom: 1.0, yaw: 0.55, pitch: framing.pitch }
    }

    /// A view of the world's middle that is so many world units high, or else of all of it,
    /// once.
    pub fn showing(framing: Framing, height: Option<f32>, size: UVec2) -> Self {
        let mut camera = Self::new(Framing { repeats: false, ..framing });
        height.into_iter().for_each(|height| camera.approach(height, size.as_vec2()));
        camera
    }

    /// The view of a minimap: all of the world, and a landscape from straight above.
    pub fn overview(&self) -> Self {
        let whole = Self::new(Framing { margin: WHOLE_BOX, repeats: false, ..self.framing });
        if !self.is_landscape() {
            return whole;
        }
        let side = self.framing.size.max_element();
        Self { zoom: side / self.whole_height(Vec2::ONE), yaw: 0.0, pitch: 1.55, ..whole }
    }

    /// The width over the height of what [`Self::overview`] shows.
    pub fn overview_shape(&self) -> f32 {
        if self.is_flat() { self.framing.size.x / self.framing.size.y } else { 1.0 }
    }

    /// The height of the view, as a share of that which shows the whole world.
    pub fn share_in_view(&self) -> f32 {
        let is_box = !self.is_flat() && !self.is_landscape();
        self.zoom * if is_box { self.framing.margin / WHOLE_BOX } else { 1.0 }
    }

    /// The pixel at which a point of the world shows.
    pub fn pixel_of(&self, point: Vec3, viewport: Vec2) -> Vec2 {
        let ([right, up, back], offset) = (self.axes(), point - self.focus);
        let pixel_size = self.pixel_size(viewport);
        let distance = viewport.y * pixel_size / 2.0 / HALF_FIELD;
        let w = 1.0 - offset.dot(back) / distance;
        viewport / 2.0 + Vec2::new(offset.dot(right), -offset.dot(up)) / (pixel_size * w)
    }

    /// Looks at `point`, or at the nearest that is in the world.
    pub fn look_at(&mut self, point: Vec3) {
        let half = self.framing.size / 2.0;
        let point = self.in_world(point);
        self.focus = point.clamp(self.framing.centre - half, self.framing.centre + half);
    }

    /// The distance after which the picture repeats along each axis, if it does.
    pub(super) fn period(&self) -> Option<Vec2> {
        self.framing.repeats.then(|| self.framing.size.truncate())
    }

    /// The repeat of `point` that is nearest to `other`.
    fn image_near(&self, point: Vec3, other: Vec3) -> Vec3 {
        let laps = |period: Vec2| period * ((point - other).truncate() / period).round();
        point - self.period().map_or(Vec2::ZERO, laps).extend(0.0)
    }

    /// Where a point of the world is drawn. The twin of that in `render/camera.wgsl`.
    pub fn nearest_image(&self, point: Vec3) -> Vec3 {
        self.image_near(point, self.focus)
    }

    /// The point of the world that a point of the picture repeats.
    fn in_world(&self, point: Vec3) -> Vec3 {
        self.image_near(point, self.framing.centre)
    }

    pub fn is_flat(&self) -> bool {
        self.framing.size.z == 0.0
    }

    pub(super) fn is_landscape(&self) -> bool {
        self.framing.size.y == 0.0
    }

    fn whole_height(&self, viewport: Vec2) -> f32 {
        let (size, tall) = (self.framing.size, viewport.y / viewport.x);
        if self.is_flat() {
            size.y.max(size.x * tall)
        } else if self.is_landscape() {
            self.framing.landscape_height(tall)
        } else {
            self.framing.margin * size.length() * tall.max(1.0)
        }
    }

    /// World units per pixel, at the focus.
    pub fn pixel_size(&self, viewport: Vec2) -> f32 {
        self.zoom * self.whole_height(viewport) / viewport.y
    }

    /// Right, up and backward on the screen, in the world.
    fn axes(&self) -> [Vec3; 3] {
        if self.is_flat() {
            return [Vec3::X, Vec3::NEG_Y, Vec3::NEG_Z];
        }
        let level = self.pitch.cos();
        let back = Vec3::new(level * self.yaw.sin(), self.pitch.sin(), level * self.yaw.cos());
        let right = Vec3::new(self.yaw.cos(), 0.0, -self.yaw.sin());
        [right, back.cross(right), back]
    }

    /// Drags the world along with a pointer that moved by `pixels`.
    pub fn pan(&mut self, pixels: Vec2, viewport: Vec2) {
        let [right, mut up, _] = self.axes();
        if self.is_landscape() {
            up = Vec3::Y.cross(right) / self.pitch.sin().max(0.3);
        }
        self.look_at(self.focus - (right * pixels.x - up * pixels.y) * self.pixel_size(viewport));
    }

    pub fn orbit(&mut self, radians: Vec2) {
        self.turn_to(Vec2::new(self.yaw - radians.x, self.pitch + radians.y));
    }

    /// The yaw and the pitch, in radians.
    pub fn angles(&self) -> Vec2 {
        Vec2::new(self.yaw, self.pitch)
    }

    pub fn turn_to(&mut self, angles: Vec2) {
        let lowest = if self.is_landscape() { 0.08 } else { -1.55 };
        (self.yaw, self.pitch) = (angles.x % std::f32::consts::TAU, angles.y.clamp(lowest, 1.55));
    }

    /// Moves the focus towards `goal` for so many seconds. Returns whether it has further to go.
    pub fn pursue(&mut self, goal: Vec3, seconds: f32, viewport: Vec2) -> bool {
        let image = self.nearest_image(goal);
        let pixels = image.distance(self.focus) / self.pixel_size(viewport);
        // Across the seam of a box that wraps it jumps.
        let is_leap = pixels < 0.5 || pixels > 2.0 * viewport.max_element();
        let eased = self.focus.lerp(image, 1.0 - (-FOLLOW_RATE * seconds).exp());
        self.focus = self.in_world(if is_leap { goal } else { eased });
        !is_leap
    }

    /// Makes the view `height` world units high, as far as zooming could.
    pub fn span(&mut self, height: f32, viewport: Vec2) {
        self.zoom(self.pixel_size(viewport) * viewport.y / height, viewport / 2.0, viewport);
    }

    /// Comes `factor` times closer. The point under `pointer`, in pixels, stays where it is.
    pub fn zoom(&mut self, factor: f32, pointer: Vec2, viewport: Vec2) {
        let closest = (self.framing.closest / self.whole_height(viewport)).min(1.0);
        let zoom = (self.zoom / factor).clamp(closest, 3.0 * self.zoom / self.share_in_view());
        self.pan((pointer - viewport / 2.0) * (zoom / self.zoom - 1.0), viewport);
        self.zoom = zoom;
    }

    /// Comes at least so close that the view is `height` world units high.
    pub fn approach(&mut self, height: f32, viewport: Vec2) {
        self.zoom = self.zoom.min(height.max(self.framing.closest) / self.whole_height(viewport));
    }

    /// Comes so close that a flat world leaves no margin.
    pub fn fill(&mut self, viewport: Vec2) {
        let size = self.framing.size;
        if self.is_flat() {
            self.approach(size.y.min(size.x * viewport.y / viewport.x), viewport);
        }
    }

    /// The point under a pixel, as far away as the focus.
    pub fn point_under(&self, pixel: Vec2, viewport: Vec2) -> Vec3 {
        let [right, up, _] = self.axes();
        let offset = (pixel - viewport / 2.0) * self.pixel_size(viewport);
        self.focus + right * offset.x - up * offset.y
    }

    /// The place on the map under a pixel: x and y in a 2D world, and in a landscape x and z
    /// where the ray meets y = 0.
    pub fn place_under(&self, pixel: Vec2, viewport: Vec2) -> Vec2 {
        let point = self.point_under(pixel, viewport);
        if !self.is_landscape() {
            return self.in_world(point).truncate();
        }
        let distance = viewport.y * self.pixel_size(viewport) / 2.0 / HALF_FIELD;
        let eye = self.focus + self.axes()[2] * distance;
        // A ray into the sky ends far out.
        let place = eye.lerp(point, eye.y / (eye.y - point.y).max(0.01 * distance));
        Vec2::new(place.x, place.z)
    }

    /// The scale and shift from a place in this camera's picture, from 0 to 1, to that in
    /// `other`'s. In perspective there are none, unless the two are the same.
    pub(super) fn seen_by(&self, other: &Self, viewport: Vec2) -> Option<(f32, Vec2)> {
        let scale = self.zoom / other.zoom;
        let moved = (self.focus - self.nearest_image(other.focus)).truncate()
            / (other.pixel_size(viewport) * viewport);
        (self.is_flat() || self == other).then_some((scale, moved + (1.0 - scale) / 2.0))
    }

    /// The uniform that `render/camera.wgsl` reads. Positions are taken relative to the focus
    /// first, so that a close-up of a huge world keeps its precision.
    pub(super) fn uniform(&self, viewport: Vec2) -> Uniform<Projection> {
        let [right, up, back] = self.axes();
        let half_view = viewport * self.pixel_size(viewport) / 2.0;
        let distance = half_view.y / HALF_FIELD;
        let (depth, w) = if self.is_flat() {
            (Vec4::W * 0.5, Vec4::W)
        } else {
            // Reversed depth with no far plane; w is 1 at the focus.
            (Vec4::W * 0.002, (-back / distance).extend(1.0))
        };
        let rows = [(right / half_view.x).extend(0.0), (up / half_view.y).extend(0.0), depth, w];
        let clip_from_focus = Mat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose();
        PROJECTION.holding(&Projection {
            clip_from_focus,
            focus: self.focus,
            pixel_size: self.pixel_size(viewport),
            eye_from_focus: back * distance,
            right,
            up,
            viewport,
            lift: 0.0,
            period: self.period().unwrap_or_default(),
            inverse_period: self.period().map_or(Vec2::ZERO, Vec2::recip),
        })
    }

    /// `camera`, which each frame fills.
    pub fn bindings() -> Bindings {
        let any = Self::new(Framing::new(Vec3::ZERO, Vec3::ONE, 1.0));
        Bindings::default().with("camera", &any.uniform(Vec2::ONE))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_view_of_a_landscape_holds_its_corners() {
        let size = Vec3::new(900.0, 0.0, 700.0);
        let camera = Camera::new(Framing::new(Vec3::ZERO, size, 1.0));
        for viewport in [Vec2::new(1920.0, 1080.0), Vec2::new(400.0, 900.0)] {
            let [right, up, back] = camera.axes();
            let half_view = viewport * camera.pixel_size(viewport) / 2.0;
            let outwards = |sides: (f32, f32)| {
                let corner = size / 2.0 * Vec3::new(sides.0, 0.0, sides.1);
                let w = 1.0 - corner.dot(back) * HALF_FIELD / half_view.y;
                (Vec2::new(corner.dot(right), corner.dot(up)) / half_view / w).abs().max_element()
            };
            let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(outwards);
            assert!((0.9..1.001).contains(&corners.into_iter().fold(0.0, f32::max)), "{corners:?}");
        }
    }

    #[test]
    fn zooming_keeps_the_point_under_the_pointer() {
        let size = Vec3::new(1600.0, 900.0, 0.0);
        let mut camera = Camera::new(Framing::new(size / 2.0, size, 10.0));
        let (viewport, pointer) = (Vec2::new(800.0, 450.0), Vec2::new(600.0, 100.0));
        let under =
            |c: &Camera| c.focus.truncate() + (pointer - viewport / 2.0) * c.pixel_size(viewport);
        assert_eq!(under(&camera), Vec2::new(1200.0, 200.0));
        camera.zoom(4.0, pointer, viewport);
        assert_eq!(camera.pixel_size(viewport), 0.5);
        assert!(under(&camera).distance(Vec2::new(1200.0, 200.0)) < 1e-3);
    }
}
