// Finds the followed agents among the living, and counts their laps. A second run changes nothing.

#import common/clock
#import common/dispatch
#import common/field
#import engine/track

struct Following {
    id: Field,
    // The space's size along each axis that wraps, and else 0.
    period: vec3f,
    count: u32,
}

var<uniform> following: Following;
var<uniform> counts: Counts;
var<storage> id_words: array<u32>;
var<storage> positioned: array<Positioned>;
// By rising id.
var<storage, read_write> tracks: array<Track>;

fn is_below(one: vec2u, other: vec2u) -> bool {
    return one.y < other.y || (one.y == other.y && one.x < other.x);
}

// The last track whose id is not above this one, or else the first.
fn track_near(id: vec2u) -> u32 {
    var first = 0u;
    for (var span = following.count; span > 1u; span -= span / 2u) {
        let middle = first + span / 2u;
        first = select(middle, first, is_below(id, tracks[middle].id));
    }
    return first;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let agent = item_index(group, lane);
    if is_halted() || agent >= counts.live {
        return;
    }
    let word = first_word(following.id, agent);
    let id = vec2u(id_words[word], id_words[word + 1u]);
    let track = track_near(id);
    if any(tracks[track].id != id) {
        return;
    }
    let position = position_of(positioned[agent]);
    if tracks[track].slot != 0u {
        // A move of over half the space is a shorter one across the edge.
        let moved = position - tracks[track].position;
        let is_lap = vec3i(following.period > vec3f()) * vec3i(2.0 * abs(moved) > following.period);
        tracks[track].laps -= is_lap * vec3i(sign(moved));
    }
    tracks[track].position = position;
    tracks[track].slot = agent + 1u;
}
