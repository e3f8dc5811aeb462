// Copies the two sighted agents' words of one column.

#import common/field
#import render/sighting

struct ProbedColumn {
    field: Field,
    first_word: u32,
    agent_words: u32,
}

var<uniform> column: ProbedColumn;
var<storage> sightings: array<Sighting, 2>;
var<storage> words: array<u32>;
var<storage, read_write> fields: array<u32>;

@compute @workgroup_size(2)
fn main(@builtin(local_invocation_index) lane: u32) {
    let sighting = sightings[lane];
    for (var word = 0u; word < column.field.words * sighting.is_found; word++) {
        fields[lane * column.agent_words + column.first_word + word] = words[first_word(column.field, sighting.slot) + word];
    }
}
