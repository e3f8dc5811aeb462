//! The parameters of Craigles. Shaders read them as `params`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::neighbours::Search;

/// The top of `emitter.rate`'s range. The capacity leaves room for it, so the rate can change live.
pub const FASTEST_EMITTER: f64 = 600.0;

/// 3D boids that are born, grow, split and die of crowding in a cube.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Parameters {
    pub world: World,
    pub emitter: Emitter,
    pub swarm: Swarm,
    pub body: Body,
    pub mitosis: Mitosis,
    pub crowding: Crowding,
    pub neighbours: Search,
}

/// The base world.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct World {
    /// The side of the cube, which is centred on the origin.
    #[schemars(range(min = 1, max = 10_000), extend("default" = 100, "restart" = true))]
    pub side: f32,
    /// The most Craigles. The excess is removed at random.
    #[schemars(range(min = 1, max = 10_000_000), extend("default" = 1000, "restart" = true))]
    pub cap: u32,
    /// How many start scattered through the cube. `population` sets both this and the cap.
    #[schemars(range(min = 0, max = 10_000_000), extend("default" = 0, "restart" = true))]
    pub founders: u32,
}

/// New Craigles, thrown in from one corner.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Emitter {
    /// Births per second.
    #[schemars(range(min = 0, max = FASTEST_EMITTER), extend("default" = 1, "unit" = "1/s"))]
    pub rate: f32,
    /// They are aimed within this angle of the centre.
    #[schemars(range(min = 0, max = 180), extend("default" = 45, "unit" = "°"))]
    pub spread: f32,
    /// The slowest that one starts.
    #[schemars(range(min = 0, max = 1000), extend("default" = 30, "unit" = "units/s"))]
    pub min_speed: f32,
    /// The fastest that one starts.
    #[schemars(range(min = 0, max = 1000), extend("default" = 50, "unit" = "units/s"))]
    pub max_speed: f32,
    /// The size that one starts with.
    #[schemars(range(min = 0.01, max = 100), extend("default" = 1))]
    pub size: f32,
}

/// The three rules of flocking.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Swarm {
    /// Everyone within this distance is part of a Craigle's swarm.
    #[schemars(range(min = 0.1, max = 1000), extend("default" = 10))]
    pub perception: f32,
    /// The pull toward the swarm's centre. It fades to nothing as the centre gets a perception away.
    #[schemars(range(min = 0, max = 1000), extend("default" = 40, "unit" = "units/s²"))]
    pub cohesion: f32,
    /// The strongest push away from those too close.
    #[schemars(range(min = 0, max = 1000), extend("default" = 100, "unit" = "units/s²"))]
    pub separation: f32,
    /// A member of the swarm is too close within this many times a Craigle's own size.
    #[schemars(range(min = 0, max = 20), extend("default" = 2))]
    pub personal_space: f32,
    /// The fastest turn toward the swarm's mean heading. It leaves the speed unchanged.
    #[schemars(range(min = 0, max = 3600), extend("default" = 200, "unit" = "°/s"))]
    pub alignment: f32,
}

/// Size, speed and looks.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Body {
    /// How a Craigle is drawn.
    #[schemars(extend("default" = "triangle"))]
    pub shape: Shape,
    /// Size gained per second.
    #[schemars(range(min = 0, max = 10), extend("default" = 0.15, "unit" = "units/s"))]
    pub growth: f32,
    /// No Craigle grows past this.
    #[schemars(range(min = 0.01, max = 100), extend("default" = 20))]
    pub max_size: f32,
    /// No Craigle flies faster than this.
    #[schemars(range(min = 1, max = 1000), extend("default" = 1000, "unit" = "units/s"))]
    pub max_speed: f32,
}

/// Two children replace their parent.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Mitosis {
    /// The age from which a Craigle can split.
    #[schemars(range(min = 0, max = 600), extend("default" = 2, "unit" = "s"))]
    pub age: f32,
    /// The chance per step that it then does.
    #[schemars(range(min = 0, max = 1), extend("default" = 0.2))]
    pub chance: f32,
    /// A child's size, as a share of its parent's.
    #[schemars(range(min = 0.01, max = 1), extend("default" = 0.7))]
    pub size_kept: f32,
    /// The most that a child's hue differs from its parent's.
    #[schemars(range(min = 0, max = 180), extend("default" = 10, "unit" = "°"))]
    pub hue_shift: f32,
    /// The most that a child's heading differs from its parent's.
    #[schemars(range(min = 0, max = 180), extend("default" = 30, "unit" = "°"))]
    pub turn: f32,
}

/// Death in a crowd.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Crowding {
    /// A swarm of more than this many is a crowd.
    #[schemars(range(min = 0, max = 100_000), extend("default" = 100))]
    pub limit: u32,
    /// The chance per step to die in a crowd.
    #[schemars(range(min = 0, max = 1), extend("default" = 0.2))]
    pub chance: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Triangle,
    Cube,
}
