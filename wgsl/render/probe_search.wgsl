// Finds the agent under the pointer, the selected one and its children, and the range of the colour field.

#import render/colouring
#import render/probe

// Each is 0 for nothing: a score above a slot plus 1, a slot plus 1, the complement of the least
// value's bits, and the greatest value's bits.
var<storage, read_write> found: array<atomic<u32>, 4>;

struct Children {
    count: atomic<u32>,
    ids: array<vec2u, MAX_CHILDREN>,
}

var<storage, read_write> offspring: Children;

// Most agents lose, and need not contend for the word.
fn offer(word: u32, key: u32) {
    if key > atomicLoad(&found[word]) {
        atomicMax(&found[word], key);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let agent = item_index(group, lane);
    if agent >= counts.live {
        return;
    }
    let seen = dot_of(agent);
    let screen = on_screen(seen);
    // The pointer may be on any repeat of the world.
    let apart = (screen.xy - query.pointer) * camera.pixel_size;
    let laps = round(apart * camera.inverse_period) * camera.period / camera.pixel_size;
    let miss = distance(screen.xy - laps, query.pointer) / (screen.z + abs(query.slack));
    if query.slack > 0.0 && is_in_view(seen, screen) && miss < 1.0 {
        // Both a close hit and a place near the eye count.
        let score = (1.0 - 0.5 * miss) / (1.0 + screen.w * screen.w);
        let steps = min(0xffffffffu >> probe.slot_bits, 0xffffu);
        offer(0u, (u32(score * f32(steps)) << probe.slot_bits) | (agent + 1u));
    }
    if is_selected(agent) {
        offer(1u, agent + 1u);
    }
    if HAS_PARENTS && any(query.selected != NOBODY) && all(probed_id(agent, 2u) == query.selected) {
        let place = atomicAdd(&offspring.count, 1u);
        if place < MAX_CHILDREN {
            offspring.ids[place] = probed_id(agent, 0u);
        }
    }
    if colouring.kind == BY_FLOAT || colouring.kind == BY_COUNT || colouring.kind == BY_INTEGER {
        // In the order of the floats, the negative ones too.
        let float = bitcast<u32>(colour_value(agent));
        let bits = select(float | 0x80000000u, ~float, float >= 0x80000000u);
        offer(2u, ~bits);
        offer(3u, bits);
    }
}
