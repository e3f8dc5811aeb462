// What the kernels that look for one agent share.

#import common/launch
#import render/dot

var<uniform> roster: Roster;
var<uniform> probe: Probe;
var<uniform> query: Query;
var<storage> id_words: array<u32>;

fn is_selected(agent: u32) -> bool {
    let word = agent * probe.id_stride + probe.id_word;
    return id_words[word] == query.selected.x && id_words[word + 1u] == query.selected.y;
}
