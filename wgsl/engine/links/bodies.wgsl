// Which agents are connected, as a forest over the entries of the pool: a body is a tree.

#import common/hash

// The twin of that in `engine/links/tools.rs`.
struct Grip {
    shift: vec2f,
    // The root of the body that is held, plus 1.
    body: u32,
    spare: u32,
}

var<storage, read_write> parents: array<atomic<u32>>;

// The loops' bound. A root goes under one whose hash is higher, so a tree's depth grows only with
// the logarithm of its size, however the links lie.
const MAX_DEPTH = 200u;

fn root_of(entry: u32) -> u32 {
    var root = entry;
    var parent = atomicLoad(&parents[root]);
    for (var depth = 0u; depth < MAX_DEPTH && parent != root; depth++) {
        root = parent;
        parent = atomicLoad(&parents[root]);
    }
    return root;
}

// A round fails if another thread has just given that root a parent.
fn unite(one: u32, other: u32) {
    var roots = vec2u(root_of(one), root_of(other));
    for (var round = 0u; round < MAX_DEPTH && roots.x != roots.y; round++) {
        roots = select(roots, roots.yx, mix_bits(roots.x) > mix_bits(roots.y));
        atomicCompareExchangeWeak(&parents[roots.x], roots.x, roots.y);
        roots = vec2u(root_of(roots.x), root_of(roots.y));
    }
}
