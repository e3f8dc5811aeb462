// Lists the items that need a sprite, in their order, and writes the arguments of their draw
// and of the splats'.

#import common/state
#import common/tile
#import render/layer_shape

var<storage> culling: array<u32>;
var<storage, read_write> visible: array<u32>;
var<storage, read_write> draw: vec4u;
var<storage, read_write> splat_draw: array<atomic<u32>>;

var<workgroup> earlier: atomic<u32>;

@compute @workgroup_size(TILE_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = group_index(group);
    let last = max(divide_up(item_count(), TILE_ITEMS), 1u) - 1u;
    if tile > last {
        return;
    }
    if lane == 0u {
        atomicStore(&earlier, 0u);
    }
    workgroupBarrier();
    // At most 256 rounds, for 2^28 items.
    var share = 0u;
    for (var other = lane; other < tile; other += TILE_THREADS) {
        share += culling[other];
    }
    if share > 0u {
        atomicAdd(&earlier, share);
    }
    workgroupBarrier();
    let word = culling[shape.tiles + tile * TILE_THREADS + lane];
    if (word >> 31u) == 1u && atomicLoad(&splat_draw[1]) == 0u {
        atomicStore(&splat_draw[0], 3u);
        atomicStore(&splat_draw[1], 1u);
    }
    var place = atomicLoad(&earlier) + ((word >> 16u) & 0x7fffu);
    for (var sprites = word & 0xffffu; sprites != 0u; sprites &= sprites - 1u) {
        visible[place] = tile * TILE_ITEMS + lane * THREAD_ITEMS + firstTrailingBit(sprites);
        place++;
    }
    if tile == last && lane == TILE_THREADS - 1u {
        draw = vec4u(min(place, 0xffffffffu / shape.vertices) * shape.vertices, DRAW_PASSES, 0u, 0u);
    }
}
