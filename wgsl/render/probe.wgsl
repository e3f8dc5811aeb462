// What the kernels that look for one agent share.

#import common/field
#import common/launch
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

fn is_selected(agent: u32) -> bool {
    if all(query.selected == NOBODY) {
        return false;
    }
    let word = first_word(probe.id, agent);
    return id_words[word] == query.selected.x && id_words[word + 1u] == query.selected.y;
}
