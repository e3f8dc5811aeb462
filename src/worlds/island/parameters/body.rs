//! What a body costs, how long it lasts, and how the species differ.

use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};

/// The animals at step 0.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Founders {
    /// The standard deviation of each gene about its species' mean.
    #[schemars(range(min = 0, max = 0.5), extend("default" = 0.1, "restart" = true))]
    pub gene_spread: f32,
    /// One starts with between this share of its most energy and all of it.
    #[schemars(range(min = 0.01, max = 1), extend("default" = 0.6, "restart" = true))]
    pub min_energy: f32,
    /// One starts with up to this share of its lifespan behind it.
    #[schemars(range(min = 0, max = 1), extend("default" = 0.6, "restart" = true))]
    pub max_age: f32,
}

/// Growing up, healing and growing old.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Body {
    /// A body's bulk, as food, is this plus its size gene.
    #[schemars(range(min = 0, max = 5), extend("default" = 0.6))]
    pub bulk: f32,
    /// The health that it regains.
    #[schemars(range(min = 0, max = 1), extend("default" = 0.04, "unit" = "1/s"))]
    pub healing: f32,
    /// The age from which it mates, with a size gene of 0.
    #[schemars(range(min = 0, max = 100), extend("default" = 6.3, "unit" = "s"))]
    pub maturity: f32,
    /// What a size gene of 1 adds.
    #[schemars(range(min = 0, max = 100), extend("default" = 7.2, "unit" = "s"))]
    pub size_maturity: f32,
    /// The least age at which it dies, with size and armor genes of 0.
    #[schemars(range(min = 1, max = 1000), extend("default" = 55, "unit" = "s"))]
    pub lifespan: f32,
    /// What a size gene of 1 adds.
    #[schemars(range(min = 0, max = 1000), extend("default" = 30, "unit" = "s"))]
    pub size_lifespan: f32,
    /// What an armor gene of 1 adds.
    #[schemars(range(min = 0, max = 1000), extend("default" = 15, "unit" = "s"))]
    pub armor_lifespan: f32,
    /// The most that luck adds.
    #[schemars(range(min = 0, max = 1000), extend("default" = 20, "unit" = "s"))]
    pub luck_lifespan: f32,
}

/// The energy that living burns: `base` × (`idle_metabolism` + metabolism) × (`frame` + each other gene times its cost).
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Upkeep {
    /// The scale of the burn.
    #[schemars(range(min = 0, max = 1), extend("default" = 0.011, "unit" = "1/s"))]
    pub base: f32,
    /// Added to the metabolism gene.
    #[schemars(range(min = 0, max = 2), extend("default" = 0.4))]
    pub idle_metabolism: f32,
    /// The cost of a body whose genes are all 0.
    #[schemars(range(min = 0, max = 2), extend("default" = 0.7))]
    pub frame: f32,
    /// The cost of the size gene.
    #[schemars(range(min = 0, max = 2), extend("default" = 0.3))]
    pub size: f32,
    /// The cost of the speed gene.
    #[schemars(range(min = 0, max = 2), extend("default" = 0.6))]
    pub speed: f32,
    /// The cost of the sense gene.
    #[schemars(range(min = 0, max = 2), extend("default" = 0.2))]
    pub sense: f32,
    /// The cost of the aggression gene.
    #[schemars(range(min = 0, max = 2), extend("default" = 0.15))]
    pub aggression: f32,
    /// The cost of the fertility gene.
    #[schemars(range(min = 0, max = 2), extend("default" = 0.15))]
    pub fertility: f32,
    /// The share that it burns at rest.
    #[schemars(range(min = 0, max = 1), extend("default" = 0.4))]
    pub rest: f32,
}

/// One species.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Species {
    /// How many an island starts with.
    #[schemars(range(min = 0, max = 5000), extend("restart" = true))]
    pub founders: u32,
    /// It does not breed on an island that holds this many.
    #[schemars(range(min = 0, max = 5000))]
    pub soft_cap: u32,
    /// The most energy that one holds.
    #[schemars(range(min = 0.1, max = 5))]
    pub max_energy: f32,
    /// Its upkeep is multiplied by this.
    #[schemars(range(min = 0, max = 5))]
    pub burn: f32,
    /// The age from which it mates is multiplied by this.
    #[schemars(range(min = 0, max = 5))]
    pub maturity: f32,
    /// Its lifespan is multiplied by this.
    #[schemars(range(min = 0.1, max = 5))]
    pub lifespan: f32,
    /// The pause between matings, before fertility shortens it.
    #[schemars(range(min = 0, max = 200), extend("unit" = "s"))]
    pub cooldown: f32,
    /// At night it rests while its hunger is below this times 1 minus its nocturnal gene.
    #[schemars(range(min = 0, max = 2))]
    pub sleepiness: f32,
    /// The deepest water that it enters.
    #[schemars(range(min = 0.05, max = 5), extend("unit" = "m"))]
    pub wading: f32,
    /// The founders' mean size gene.
    #[schemars(range(min = 0, max = 1), extend("restart" = true))]
    pub size: f32,
    /// The founders' mean speed gene.
    #[schemars(range(min = 0, max = 1), extend("restart" = true))]
    pub speed: f32,
    /// The founders' mean sense gene.
    #[schemars(range(min = 0, max = 1), extend("restart" = true))]
    pub sense: f32,
    /// The founders' mean metabolism gene.
    #[schemars(range(min = 0, max = 1), extend("restart" = true))]
    pub metabolism: f32,
    /// The founders' mean armor gene.
    #[schemars(range(min = 0, max = 1), extend("restart" = true))]
    pub armor: f32,
    /// The founders' mean aggression gene.
    #[schemars(range(min = 0, max = 1), extend("restart" = true))]
    pub aggression: f32,
    /// The founders' mean fertility gene.
    #[schemars(range(min = 0, max = 1), extend("restart" = true))]
    pub fertility: f32,
    /// The founders' mean nocturnal gene.
    #[schemars(range(min = 0, max = 1), extend("restart" = true))]
    pub nocturnal: f32,
}

/// The default of each field of [`Species`], in order, for each species.
const DEFAULTS: [[f64; 3]; 17] = [
    [120.0, 14.0, 60.0],  // founders
    [230.0, 50.0, 140.0], // soft_cap
    [1.3, 1.5, 1.3],      // max_energy
    [1.0, 1.2, 1.0],      // burn
    [1.0, 2.0, 1.0],      // maturity
    [1.0, 1.6, 1.0],      // lifespan
    [12.0, 25.0, 12.0],   // cooldown
    [0.8, 0.0, 0.3],      // sleepiness
    [0.15, 0.15, 2.0],    // wading
    [0.4, 0.55, 0.3],     // size
    [0.5, 0.6, 0.65],     // speed
    [0.5, 0.5, 0.6],      // sense
    [0.45, 0.5, 0.5],     // metabolism
    [0.25, 0.25, 0.25],   // armor
    [0.25, 0.6, 0.25],    // aggression
    [0.5, 0.5, 0.5],      // fertility
    [0.4, 0.6, 0.4],      // nocturnal
];

/// Writes one species' defaults into the schema that the three share.
pub fn defaults_of(species: usize) -> impl FnMut(&mut Schema) {
    move |schema| {
        let fields = schema.get_mut("properties").and_then(|fields| fields.as_object_mut());
        for (field, row) in fields.into_iter().flat_map(|f| f.values_mut()).zip(DEFAULTS) {
            let (default, is_count) = (row[species], field["type"] == "integer");
            field["default"] = if is_count { (default as u64).into() } else { default.into() };
        }
    }
}
