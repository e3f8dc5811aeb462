// Copies each followed agent's words of one column into its row, and its laps to the row's start.

#import common/dispatch
#import common/field
#import common/state
#import engine/track

struct Gathering {
    field: Field,
    first_word: u32,
    row_words: u32,
    count: u32,
}

var<uniform> gathering: Gathering;
var<uniform> counts: Counts;
var<storage> tracks: array<Track>;
var<storage> words: array<u32>;
var<storage, read_write> rows: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = item_index(group, lane);
    if index >= gathering.count {
        return;
    }
    let track = tracks[index];
    let row = index * gathering.row_words;
    // The slot of one that has died may hold another. The host tells by the id.
    let is_occupied = track.slot != 0u && track.slot <= counts.live;
    rows[row] = u32(is_occupied);
    rows[row + 1u] = bitcast<u32>(track.laps.x);
    rows[row + 2u] = bitcast<u32>(track.laps.y);
    rows[row + 3u] = bitcast<u32>(track.laps.z);
    if !is_occupied {
        return;
    }
    let first = first_word(gathering.field, track.slot - 1u);
    for (var word = 0u; word < gathering.field.words; word++) {
        rows[row + gathering.first_word + word] = words[first + word];
    }
}
