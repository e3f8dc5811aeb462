//! What animals sense, want and do.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What an animal notices.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Senses {
    /// How far it senses with a sense gene of 0.
    #[schemars(range(min = 1, max = 16), extend("default" = 4, "unit" = "m"))]
    pub range: f32,
    /// What a sense gene of 1 adds.
    #[schemars(range(min = 0, max = 16), extend("default" = 8, "unit" = "m"))]
    pub range_gain: f32,
    /// Prey takes fright at a Stalker within this share of its range.
    #[schemars(range(min = 0, max = 1), extend("default" = 0.6))]
    pub alarm: f32,
    /// Mates find each other within this distance.
    #[schemars(range(min = 1, max = 60), extend("default" = 30, "unit" = "m"))]
    pub mate_range: f32,
    /// Animals bite and mate within this distance.
    #[schemars(range(min = 0.1, max = 5), extend("default" = 1.3, "unit" = "m"))]
    pub contact: f32,
    /// An animal looks round and decides this often. One in pursuit does in every step.
    #[schemars(range(min = 1, max = 30), extend("default" = 6, "unit" = "steps"))]
    pub interval: u32,
}

/// What makes an animal change its state.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Drives {
    /// It starts to forage above this hunger. Hunger follows the share of its energy that is missing.
    #[schemars(range(min = 0, max = 1), extend("default" = 0.25))]
    pub hungry: f32,
    /// It forages until hunger is down to this.
    #[schemars(range(min = 0, max = 1), extend("default" = 0.08))]
    pub sated: f32,
    /// How slowly hunger follows energy.
    #[schemars(range(min = 0.02, max = 30), extend("default" = 1, "unit" = "s"))]
    pub hunger_lag: f32,
    /// How long it flees after the last fright.
    #[schemars(range(min = 0.02, max = 30), extend("default" = 0.8, "unit" = "s"))]
    pub fear_span: f32,
    /// Below this health it rests, unless it is hungry.
    #[schemars(range(min = 0, max = 1), extend("default" = 0.6))]
    pub wounded: f32,
    /// How long it keeps making for the place of its last meal, on average.
    #[schemars(range(min = 0.5, max = 600), extend("default" = 15, "unit" = "s"))]
    pub memory_span: f32,
}

/// Speed and steering.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Motion {
    /// Its speed with a speed gene of 0.
    #[schemars(range(min = 0, max = 10), extend("default" = 2, "unit" = "m/s"))]
    pub speed: f32,
    /// What a speed gene of 1 adds.
    #[schemars(range(min = 0, max = 10), extend("default" = 4.5, "unit" = "m/s"))]
    pub speed_gain: f32,
    /// The share of speed that an armor gene of 1 costs.
    #[schemars(range(min = 0, max = 1), extend("default" = 0.3))]
    pub armor_drag: f32,
    /// The share of speed that is lost near death.
    #[schemars(range(min = 0, max = 1), extend("default" = 0.5))]
    pub wound_drag: f32,
    /// Speed is multiplied by this while it wanders.
    #[schemars(range(min = 0, max = 2), extend("default" = 0.5))]
    pub wander: f32,
    /// Speed is multiplied by this while it forages.
    #[schemars(range(min = 0, max = 2), extend("default" = 0.6))]
    pub forage: f32,
    /// Speed is multiplied by this while it flees.
    #[schemars(range(min = 0, max = 2), extend("default" = 1.2))]
    pub flee: f32,
    /// Speed is multiplied by this while it pursues.
    #[schemars(range(min = 0, max = 2), extend("default" = 1.3))]
    pub pursue: f32,
    /// Speed is multiplied by this while it makes for a mate.
    #[schemars(range(min = 0, max = 2), extend("default" = 0.8))]
    pub mate: f32,
    /// How fast its velocity turns into the one it wants.
    #[schemars(range(min = 0.1, max = 60), extend("default" = 4, "unit" = "1/s"))]
    pub agility: f32,
    /// It slows down within this distance of its goal.
    #[schemars(range(min = 0.1, max = 10), extend("default" = 0.8, "unit" = "m"))]
    pub arrival: f32,
    /// Below this speed a resting animal stops and lies down.
    #[schemars(range(min = 0, max = 2), extend("default" = 0.2, "unit" = "m/s"))]
    pub halt: f32,
    /// A wanderer picks a direction within this angle of its heading.
    #[schemars(range(min = 0, max = 180), extend("default" = 40, "unit" = "°"))]
    pub meander: f32,
    /// Animals step away from any other within this distance. With 0 they pass through each other.
    #[schemars(range(min = 0, max = 5), extend("default" = 0, "unit" = "m"))]
    pub spacing: f32,
}

/// Grazing and scavenging.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Feeding {
    /// How fast it eats with an aggression gene of 0.
    #[schemars(range(min = 0, max = 5), extend("default" = 0.4, "unit" = "1/s"))]
    pub bite: f32,
    /// What an aggression gene of 1 adds.
    #[schemars(range(min = 0, max = 5), extend("default" = 0.4, "unit" = "1/s"))]
    pub bite_gain: f32,
    /// The energy from a unit of any food, with a metabolism gene of 0.
    #[schemars(range(min = 0, max = 2), extend("default" = 0.45))]
    pub digestion: f32,
    /// What a metabolism gene of 1 adds.
    #[schemars(range(min = 0, max = 2), extend("default" = 1.1))]
    pub digestion_gain: f32,
    /// It walks to no food that is smaller than this.
    #[schemars(range(min = 0.001, max = 1), extend("default" = 0.08))]
    pub morsel: f32,
    /// It stops this far short of its food, or at the edge of the food's plot.
    #[schemars(range(min = 0, max = 2), extend("default" = 0.8, "unit" = "m"))]
    pub standoff: f32,
    /// It picks the food with the greatest amount over distance plus this.
    #[schemars(range(min = 0.1, max = 20), extend("default" = 1, "unit" = "m"))]
    pub softening: f32,
}

/// Stalkers and their prey.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Hunting {
    /// A Stalker hunts below this energy.
    #[schemars(range(min = 0, max = 5), extend("default" = 0.9))]
    pub below_energy: f32,
    /// The longest pursuit.
    #[schemars(range(min = 0.1, max = 60), extend("default" = 3, "unit" = "s"))]
    pub sprint: f32,
    /// Its rest after a pursuit that failed.
    #[schemars(range(min = 0, max = 60), extend("default" = 4, "unit" = "s"))]
    pub recovery: f32,
    /// Its rest after a kill.
    #[schemars(range(min = 0, max = 60), extend("default" = 8, "unit" = "s"))]
    pub digestion: f32,
    /// It notices a Tide Sprite at this share of the distance for a Leafer.
    #[schemars(range(min = 0, max = 1), extend("default" = 0.5))]
    pub sprite_keenness: f32,
    /// The health that its bite takes, with aggression and size genes of 0.
    #[schemars(range(min = 0, max = 30), extend("default" = 1.5, "unit" = "1/s"))]
    pub damage: f32,
    /// What an aggression gene of 1 adds.
    #[schemars(range(min = 0, max = 30), extend("default" = 1.5, "unit" = "1/s"))]
    pub aggression_damage: f32,
    /// What a size gene of 1 adds.
    #[schemars(range(min = 0, max = 30), extend("default" = 0.9, "unit" = "1/s"))]
    pub size_damage: f32,
    /// Damage is divided by 1 plus this times the prey's armor gene.
    #[schemars(range(min = 0, max = 10), extend("default" = 1))]
    pub armor_protection: f32,
    /// Also added to that divisor, times the prey's size gene.
    #[schemars(range(min = 0, max = 10), extend("default" = 0.3))]
    pub size_protection: f32,
    /// A kill is this much food, times the prey's bulk.
    #[schemars(range(min = 0, max = 5), extend("default" = 0.75))]
    pub meal: f32,
    /// It does not hunt while another Stalker is within this distance.
    #[schemars(range(min = 0, max = 30), extend("default" = 0, "unit" = "m"))]
    pub interference: f32,
}

/// Pairs and their children.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Mating {
    /// Both must have more energy than this.
    #[schemars(range(min = 0, max = 5), extend("default" = 0.7))]
    pub energy: f32,
    /// What each pays. At most `energy`.
    #[schemars(range(min = 0, max = 5), extend("default" = 0.3))]
    pub cost: f32,
    /// What the child starts with.
    #[schemars(range(min = 0.01, max = 5), extend("default" = 0.5))]
    pub child_energy: f32,
    /// A species' cooldown is multiplied by this minus the fertility gene.
    #[schemars(range(min = 1, max = 4), extend("default" = 1.5))]
    pub slowness: f32,
    /// The standard deviation of the noise on each of a child's genes.
    #[schemars(range(min = 0, max = 0.5), extend("default" = 0.08))]
    pub mutation: f32,
}
