// Shortens the paths in each tile that is awake. Another thread may be changing the cells beside it,
// but then wakes it again.

#import engine/paths

// Forwards and backwards in turn.
const MOST_SWEEPS = 6u;

var<storage, read_write> awake: array<u32>;
var<storage, read_write> news: atomic<u32>;

fn length_at(place: vec2i) -> u32 {
    let cell = path_cell(place);
    if cell == OFF_LATTICE {
        return WALL;
    }
    return atomicLoad(&lengths[cell]);
}

// Returns whether it did.
fn shorten(place: vec2i) -> bool {
    let own = length_at(place);
    if own == WALL || own == 0u {
        return false;
    }
    // Each corner lies between the side in its place and the next.
    let sides = vec4u(length_at(place + vec2i(1, 0)), length_at(place + vec2i(0, 1)), length_at(place - vec2i(1, 0)), length_at(place - vec2i(0, 1)));
    let corners = vec4u(length_at(place + 1), length_at(place + vec2i(-1, 1)), length_at(place - 1), length_at(place + vec2i(1, -1)));
    let is_shut = min(sides, sides.yzwx) == vec4u(WALL);
    let ways = min(sides + STRAIGHT, select(corners, vec4u(WALL), is_shut) + DIAGONAL);
    let best = min(min(ways.x, ways.y), min(ways.z, ways.w));
    if best >= own {
        return false;
    }
    atomicStore(&lengths[path_cell(place)], best);
    if best > LONGEST {
        atomicOr(&news, TOO_LONG);
    }
    return true;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = item_index(group, lane);
    let counts = tile_counts();
    if tile >= counts.x * counts.y || awake[tile] == 0u {
        return;
    }
    awake[tile] = 0u;
    let corner = vec2u(tile % counts.x, tile / counts.x) * TILE;
    // The box round the cells that have changed.
    var low = lattice.cells.xy;
    var high = vec2u();
    var has_changed = true;
    for (var sweep = 0u; sweep < MOST_SWEEPS && has_changed; sweep++) {
        has_changed = false;
        for (var item = 0u; item < TILE * TILE; item++) {
            let own = select(item, TILE * TILE - 1u - item, sweep % 2u == 1u);
            let place = corner + vec2u(own % TILE, own / TILE);
            if all(place < lattice.cells.xy) && shorten(vec2i(place)) {
                has_changed = true;
                low = min(low, place);
                high = max(high, place);
            }
        }
    }
    if low.x <= high.x {
        wake(low, high);
        atomicOr(&news, CHANGED);
    }
}
