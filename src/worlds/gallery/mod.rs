//! The built-in worlds that are world files. Each uses nothing that a user's file cannot.

mod published;
#[cfg(test)]
mod tests;

use super::BuiltIn;

const fn file(name: &'static str, presets: &'static [(&'static str, &'static str)]) -> BuiltIn {
    BuiltIn { name, presets, variants: &[], protocols: &[], published: &[], rules: None }
}

pub const CRAIGLES: BuiltIn = BuiltIn {
    protocols: &[(
        "craigles-no-cohesion",
        include_str!("../../../protocols/craigles-no-cohesion.toml"),
    )],
    ..file(
        "craigles",
        &[
            ("craigles", include_str!("craigles/default.toml")),
            ("craigles/double-perception", include_str!("craigles/double-perception.toml")),
            ("craigles/rainbow", include_str!("craigles/rainbow.toml")),
            ("craigles/unstable-mitosis", include_str!("craigles/unstable-mitosis.toml")),
            ("craigles/deathless-cubes", include_str!("craigles/deathless-cubes.toml")),
            ("craigles/one-cell", include_str!("craigles/one-cell.toml")),
            ("craigles/open", include_str!("craigles/open.toml")),
            ("craigles/million", include_str!("craigles/million.toml")),
        ],
    )
};

pub const CIRCLES: BuiltIn = BuiltIn {
    published: published::FLAME_GPU_2,
    ..file(
        "circles",
        &[
            ("circles", include_str!("circles/default.toml")),
            ("circles/million", include_str!("circles/million.toml")),
        ],
    )
};

pub const VICSEK: BuiltIn =
    file("vicsek", &[("vicsek", ""), ("vicsek/bands", include_str!("vicsek/bands.toml"))]);
pub const EPIDEMIC: BuiltIn = file("epidemic", &[("epidemic", "")]);
pub const SLIME: BuiltIn = file(
    "slime",
    &[
        ("slime", ""),
        ("slime/weave", include_str!("slime/weave.toml")),
        ("slime/cables", include_str!("slime/cables.toml")),
        ("slime/foam", include_str!("slime/foam.toml")),
        ("slime/stars", include_str!("slime/stars.toml")),
        ("slime/comets", include_str!("slime/comets.toml")),
    ],
);
pub const PARTICLE_LIFE: BuiltIn = file(
    "particle-life",
    &[
        ("particle-life", ""),
        ("particle-life/eyes", include_str!("particle-life/eyes.toml")),
        ("particle-life/amoebas", include_str!("particle-life/amoebas.toml")),
        ("particle-life/paisley", include_str!("particle-life/paisley.toml")),
        ("particle-life/lanterns", include_str!("particle-life/lanterns.toml")),
        ("particle-life/marble", include_str!("particle-life/marble.toml")),
    ],
);
pub const FIREFLIES: BuiltIn = file("fireflies", &[("fireflies", "")]);
pub const PROTOCELLS: BuiltIn = file("protocells", &[("protocells", "")]);
pub const EVACUATION: BuiltIn = file("evacuation", &[("evacuation", "")]);
pub const CONTAGION: BuiltIn = file(
    "contagion",
    &[("contagion", ""), ("contagion/million", include_str!("contagion/million.toml"))],
);
pub const HUBS: BuiltIn = file("hubs", &[("hubs", "")]);
pub const VOTERS: BuiltIn = file("voters", &[("voters", "")]);
pub const WEALTH: BuiltIn = file("wealth", &[("wealth", "")]);
pub const WOLF_SHEEP: BuiltIn =
    file("wolf-sheep", &[("wolf-sheep", include_str!("wolf-sheep/default.toml"))]);
pub const SCHELLING: BuiltIn = file(
    "schelling",
    &[
        ("schelling", ""),
        ("schelling/city", include_str!("schelling/city.toml")),
        ("schelling/million", include_str!("schelling/million.toml")),
    ],
);
pub const SUGARSCAPE: BuiltIn = file(
    "sugarscape",
    &[("sugarscape", ""), ("sugarscape/million", include_str!("sugarscape/million.toml"))],
);

pub const BRAINS: BuiltIn = BuiltIn {
    variants: &[("brains/sexual", include_str!("brains/sexual.diff"))],
    protocols: &[
        ("brains-blind", include_str!("../../../protocols/brains-blind.toml")),
        ("brains-no-mutation", include_str!("../../../protocols/brains-no-mutation.toml")),
    ],
    ..file(
        "brains",
        &[
            ("brains", include_str!("brains/default.toml")),
            ("brains/predators", include_str!("brains/predators.toml")),
            ("brains/sexual", include_str!("brains/sexual.toml")),
            ("brains/million", include_str!("brains/million.toml")),
        ],
    )
};

pub const BODIES: BuiltIn = file(
    "bodies",
    &[
        ("bodies", include_str!("bodies/default.toml")),
        ("bodies/swimmers", include_str!("bodies/swimmers.toml")),
        ("bodies/fins", include_str!("bodies/fins.toml")),
        ("bodies/million", include_str!("bodies/million.toml")),
    ],
);

pub const LIFE: BuiltIn = file("life", &[("life", "")]);

pub const PRISONERS: BuiltIn = file(
    "prisoners",
    &[("prisoners", ""), ("prisoners/kaleidoscope", include_str!("prisoners/kaleidoscope.toml"))],
);

pub const GRAY_SCOTT: BuiltIn = file(
    "gray-scott",
    &[
        ("gray-scott", ""),
        ("gray-scott/spots", include_str!("gray-scott/spots.toml")),
        ("gray-scott/stripes", include_str!("gray-scott/stripes.toml")),
        ("gray-scott/mitosis", include_str!("gray-scott/mitosis.toml")),
    ],
);
