// What the kernels that look for one agent share.

#import common/field
#import common/dispatch
#import render/dot

// The twins of those in `worlds/probe.rs`.
struct Query {
    pointer: vec2f,
    selected: vec2u,
    slack: f32,
}

struct Probe {
    id: Field,
    slot_bits: u32,
    kill: u32,
}

var<uniform> counts: Counts;
var<uniform> probe: Probe;
var<uniform> query: Query;
var<storage> id_words: array<u32>;

// With an offset of 2, that of its parent.
fn probed_id(agent: u32, offset: u32) -> vec2u {
    let word = first_word(probe.id, agent) + offset;
    return vec2u(id_words[word], id_words[word + 1u]);
}

fn is_selected(agent: u32) -> bool {
    return any(query.selected != NOBODY) && all(probed_id(agent, 0u) == query.selected);
}
