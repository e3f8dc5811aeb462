// Colours agents by any one of their fields, and picks out a family.

#import common/field
#import common/hash
#import render/palette

struct ColouringRule {
    field: Field,
    lit_field: Field,
    lit_key: array<vec4u, 2>,
    family_colours: array<vec4u, 64>,
    range: vec2f,
    kind: u32,
    lit: u32,
    summary: u32,
}

var<uniform> colouring: ColouringRule;
var<storage> colour_words: array<u32>;
var<storage> lit_words: array<u32>;

const BY_WORLD = 0u;
const BY_FLOAT = 1u;
const BY_COUNT = 2u;
const BY_LABEL = 3u;
const BY_ID = 4u;
const BY_INTEGER = 5u;
const BY_FAMILY = 6u;

const ALL_LIT = 0u;
const FOUNDER_LIT = 1u;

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

fn is_lit(agent: u32) -> bool {
    let word = first_word(colouring.lit_field, agent);
    if colouring.lit == FOUNDER_LIT {
        return all(vec2u(lit_words[word], lit_words[word + 1u]) == colouring.lit_key[0].xy);
    }
    let label = lit_words[word] & 0xffu;
    return ((colouring.lit_key[label / 128u][label / 32u % 4u] >> (label % 32u)) & 1u) == 1u;
}

// `own` is the colour that the world gives the agent.
fn agent_colour(agent: u32, own: vec3f) -> vec3f {
    var colour = own;
    if colouring.kind == BY_ID {
        let bits = mix_bits(colour_word(agent) + 1u);
        colour = colour_of_hue(360.0 * unit_from_bits(bits)) * (0.45 + f32(bits & 3u) / 7.0);
    } else if colouring.kind == BY_FAMILY {
        let label = colour_word(agent) & 0xffu;
        let root = unpack4x8unorm(colouring.family_colours[label / 4u][label % 4u]).rgb;
        colour = 1.25 * root * root;
    } else if colouring.kind == BY_LABEL {
        colour = species_colour(colour_word(agent));
    } else if colouring.kind != BY_WORLD {
        colour = ramp_colour(ramp_share(agent));
    }
    if colouring.lit != ALL_LIT {
        colour = select(0.04 * colour + 0.018, 1.3 * colour + 0.12, is_lit(agent));
    }
    return colour;
}
