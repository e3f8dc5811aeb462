// What the kernels that find paths share.

#import common/dispatch
#import engine/path_cells

// Their ratio is the square root of 2, to a float's precision.
const STRAIGHT = 2378u;
const DIAGONAL = 3363u;
const LONGEST = 1800000u * STRAIGHT;
// Either leaves room to add a diagonal.
const UNREACHED = 0xffff0000u;
const WALL = UNREACHED + 1u;

var<storage, read_write> lengths: array<atomic<u32>>;
// The tiles to sweep in the next round.
var<storage, read_write> woken: array<atomic<u32>>;

fn tile_counts() -> vec2u {
    return (lattice.cells.xy + TILE - 1u) / TILE;
}

// Wakes a tile, with those that lie beside its cells from `low` to `high`.
fn wake(low: vec2u, high: vec2u) {
    let counts = tile_counts();
    let is_at_end = (high % TILE == vec2u(TILE - 1u)) | (high == lattice.cells.xy - 1u);
    // From a whole lattice on, so that none is negative.
    let first = counts + low / TILE - vec2u(low % TILE == vec2u());
    let last = counts + low / TILE + vec2u(is_at_end);
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            atomicStore(&woken[y % counts.y * counts.x + x % counts.x], 1u);
        }
    }
}
