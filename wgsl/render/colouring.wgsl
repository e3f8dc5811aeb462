// Colours agents by any one of their fields, and picks out a family.

#import common/field
#import common/hash
#import render/palette

struct ColouringRule {
    field: Field,
    founder: Field,
    range: vec2f,
    family: vec2u,
    kind: u32,
    has_family: u32,
    summary: u32,
}

var<uniform> colouring: ColouringRule;
var<storage> colour_words: array<u32>;
var<storage> family_words: array<u32>;

const BY_WORLD = 0u;
const BY_FLOAT = 1u;
const BY_COUNT = 2u;
const BY_LABEL = 3u;
const BY_ID = 4u;
const BY_INTEGER = 5u;

// What the far view shows of a crowd.
const MEAN_COLOUR = 0u;
const MEAN_VALUE = 1u;
const LEADER = 2u;

fn colour_word(agent: u32) -> u32 {
    return colour_words[first_word(colouring.field, agent)];
}

fn colour_value(agent: u32) -> f32 {
    let word = colour_word(agent);
    return select(select(f32(word), f32(i32(word)), colouring.kind == BY_INTEGER), bitcast<f32>(word), colouring.kind == BY_FLOAT);
}

fn ramp_share(agent: u32) -> f32 {
    return saturate((colour_value(agent) - colouring.range.x) / max(colouring.range.y - colouring.range.x, 1e-6));
}

// `own` is the colour that the world gives the agent.
fn agent_colour(agent: u32, own: vec3f) -> vec3f {
    var colour = own;
    if colouring.kind == BY_ID {
        let bits = mix_bits(colour_word(agent) + 1u);
        colour = colour_of_hue(360.0 * unit_from_bits(bits)) * (0.45 + f32(bits & 3u) / 7.0);
    } else if colouring.kind == BY_LABEL {
        colour = species_colour(colour_word(agent));
    } else if colouring.kind != BY_WORLD {
        colour = ramp_colour(ramp_share(agent));
    }
    if colouring.has_family == 1u {
        let word = first_word(colouring.founder, agent);
        let is_kin = all(vec2u(family_words[word], family_words[word + 1u]) == colouring.family);
        colour = select(0.04 * colour + 0.018, 1.3 * colour + 0.12, is_kin);
    }
    return colour;
}
