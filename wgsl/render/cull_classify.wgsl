// Adds each dot under a pixel to the splats or the far view's map, and notes which need a sprite.
//
// `culling` holds each tile's count of sprites, then a word per thread: a bit for each of its items,
// above those the sprites before it in the tile, and in the top bit whether it has splatted.

#import common/tile
#import render/dot
#import render/layer_shape
#import render/splat_format

var<storage, read_write> culling: array<u32>;
var<storage, read_write> splats: array<atomic<u32>>;

var<workgroup> strided_bits: array<u32, TILE_THREADS>;

// The pixels that the smallest sprite covers, in all.
const SMALLEST_AREA = 2.81;

fn add_to_pixel(corner: vec2f, seen: Dot, screen: vec4f, sharpness: f32) {
    let offset = corner + 0.5 - screen.xy;
    let share = saturate(1.0 - abs(offset));
    let cover = mix(saturate(SMALLEST_RADIUS + 0.5 - length(offset)), SMALLEST_AREA * share.x * share.y, sharpness);
    if (cover <= select(0.0, 0.2, SOLID)) | any((corner < vec2f()) | (corner >= camera.viewport)) {
        return;
    }
    let opacity = seen.colour.a * select(faintness(screen.z), 1.0, SOLID) * cover;
    let word = 2u * (u32(corner.y) * u32(camera.viewport.x) + u32(corner.x));
    if SOLID {
        atomicMax(&splats[word], solid_splat(seen.colour.rgb * opacity, screen.w));
    } else {
        add_unless_full(word, soft_splat(seen.colour.rgb, opacity));
    }
}

// The test and the addition are one exchange, or a crowd could pass the test together and overflow
// the sums. A round fails when another dot has deepened the pixel, so few are left before it is full.
fn add_unless_full(word: u32, added: vec2u) {
    var held = select(SPLAT_FULL, atomicLoad(&splats[word + 1u]), added.y > 0xffffu);
    while held < SPLAT_FULL {
        let exchange = atomicCompareExchangeWeak(&splats[word + 1u], held, held + added.y);
        if exchange.exchanged {
            atomicAdd(&splats[word], added.x);
            return;
        }
        held = exchange.old_value;
    }
}

// At first a dot covers the very pixels that its sprite would, so nothing jumps where one takes
// over. As a soft one shrinks, the same light draws together from nine pixels into four.
fn splat(seen: Dot, screen: vec4f) {
    let sharpness = select(1.0 - smoothstep(0.3, 0.6, screen.z), 0.0, SOLID);
    let side = select(3.0, 2.0, sharpness == 1.0);
    let first = floor(screen.xy + 0.5 - 0.5 * side);
    var pixel = vec2f();
    loop {
        add_to_pixel(first + pixel, seen, screen, sharpness);
        pixel = select(pixel + vec2f(1.0, 0.0), vec2f(0.0, pixel.y + 1.0), pixel.x + 1.0 == side);
        if pixel.y == side {
            break;
        }
    }
}

// Threads read the items side by side, which a card does fastest, and list them one after the other.
// This trades a bit for every 256th item from `lane` on, for one for each of the thread's own 16.
fn in_order(lane: u32, strided: u32) -> u32 {
    strided_bits[lane] = strided;
    workgroupBarrier();
    let first = lane * THREAD_ITEMS;
    var bits = 0u;
    for (var item = 0u; item < THREAD_ITEMS; item++) {
        bits |= ((strided_bits[first % TILE_THREADS + item] >> (first / TILE_THREADS)) & 1u) << item;
    }
    return bits;
}

@compute @workgroup_size(TILE_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = group_index(group);
    if tile >= shape.tiles || tile * TILE_ITEMS > item_count() {
        return;
    }
    let can_splat = SPLATS && 2u * u32(camera.viewport.x) * u32(camera.viewport.y) <= arrayLength(&splats);
    let first = tile * TILE_ITEMS + lane;
    var strided = 0u;
    var has_splats = false;
    for (var item = first; item < min(first + TILE_ITEMS, item_count()); item += TILE_THREADS) {
        var seen = dot_of(item);
        let screen = on_screen(seen);
        let mapped = add_to_map(item, seen, screen);
        if mapped == 1.0 || !is_in_view(seen, screen) {
            continue;
        }
        seen.colour.a *= 1.0 - mapped;
        if screen.z < SMALLEST_RADIUS && can_splat {
            splat(seen, screen);
            has_splats = true;
        } else {
            strided |= 1u << ((item - first) / TILE_THREADS);
        }
    }
    let sprites = in_order(lane, strided);
    let before = sum_of_lower_lanes(lane, countOneBits(sprites));
    culling[shape.tiles + tile * TILE_THREADS + lane] = sprites | (before << 16u) | (u32(has_splats) << 31u);
    if lane == TILE_THREADS - 1u {
        culling[tile] = before + countOneBits(sprites);
    }
}
