// Runs `meet` and the `@network` function for the selected agent, and changes nothing in the world.

#import common/random
#import render/sighting

var<storage> sightings: array<Sighting, 2>;
var<storage, read_write> nearby: array<u32>;

@compute @workgroup_size(1)
fn main() {
    let selected = sightings[SELECTED];
    let count = nearby[0];
    nearby[0] = 0u;
    if selected.is_found == 0u {
        return;
    }
    begin(selected.slot, RULE_ROUNDS);
    seed_random(own_id(), IN_ACT + 1u);
    let me = load_me(selected.slot);
    var senses: Sensed;
    for (var place = 0u; place < min(count, MAX_NEARBY); place++) {
        let slot = nearby[1u + place];
        let first = column_0[slot];
        call_meet(me, load_other(slot, first), offset_between(me.position, first.position), &senses);
    }
    weigh(&senses, max(f32(count) / f32(MAX_NEARBY), 1.0));
    show_neurons(me, senses);
}
