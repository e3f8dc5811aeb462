// Says where the two agents that the search found are, and how far they sense.

#import render/probe
#import render/sighting

var<uniform> found: vec4u;
var<storage, read_write> sightings: array<Sighting, 2>;

@compute @workgroup_size(2)
fn main(@builtin(local_invocation_index) lane: u32) {
    let slot = (found[lane] & ((1u << probe.slot_bits) - 1u)) - 1u;
    var sighting = Sighting();
    if slot < counts.live {
        let seen = dot_of(slot);
        sighting = Sighting(seen.position, seen.radius, sense_radius(slot), 1u, slot, 0u);
    }
    sightings[lane] = sighting;
}
