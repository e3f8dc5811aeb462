// Copies the two sighted agents' words of one column.

#import render/sighting

var<uniform> column: Column;
var<storage> sightings: array<Sighting, 2>;
var<storage> words: array<u32>;
var<storage, read_write> fields: array<u32>;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) lane: u32) {
    let sighting = sightings[lane / 4u];
    if sighting.is_found == 1u && lane % 4u < column.stride {
        fields[8u * column.index + lane] = words[sighting.slot * column.stride + lane % 4u];
    }
}
