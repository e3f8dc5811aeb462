// Adds each dot under a pixel to the splats, and notes which items need a sprite.
//
// `sieve` holds each tile's count of sprites, then a word per thread: a bit for each of its items,
// and above those the sprites before it in the tile.

#import common/tile
#import render/dot
#import render/splat_format

var<uniform> shape: Shape;
var<storage, read_write> sieve: array<u32>;
var<storage, read_write> splats: array<atomic<u32>>;
var<storage, read_write> splat_draw: array<atomic<u32>>;

// Covers the very pixels that its sprite would, so nothing jumps where one takes over.
fn splat(seen: Dot, screen: vec4f) {
    let opacity = seen.colour.a * select(faintness(screen.z), 1.0, SOLID);
    let size = vec2u(camera.viewport);
    for (var i = 0u; i < 9u; i++) {
        let corner = floor(screen.xy) + vec2f(f32(i % 3u), f32(i / 3u)) - 1.0;
        let cover = saturate(SMALLEST_RADIUS + 0.5 - distance(corner + 0.5, screen.xy));
        if cover <= select(0.0, 0.2, SOLID) || any(corner < vec2f()) || any(corner >= camera.viewport) {
            continue;
        }
        let word = 2u * (u32(corner.y) * size.x + u32(corner.x));
        if SOLID {
            atomicMax(&splats[word], solid_splat(seen.colour.rgb * opacity * cover, screen.w));
        } else if atomicLoad(&splats[word + 1u]) < SPLAT_FULL {
            let added = soft_splat(seen.colour.rgb, opacity * cover);
            atomicAdd(&splats[word], added.x);
            atomicAdd(&splats[word + 1u], added.y);
        }
    }
}

@compute @workgroup_size(TILE_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = group_index(group);
    if tile >= shape.tiles || tile * TILE_ITEMS > item_count() {
        return;
    }
    let can_splat = SPLATS && 2u * u32(camera.viewport.x) * u32(camera.viewport.y) <= arrayLength(&splats);
    let first = tile * TILE_ITEMS + lane * THREAD_ITEMS;
    var sprites = 0u;
    var has_splats = false;
    for (var item = first; item < min(first + THREAD_ITEMS, item_count()); item++) {
        let seen = dot_of(item);
        let screen = on_screen(seen);
        if !is_in_view(seen, screen) {
            continue;
        }
        if screen.z < SMALLEST_RADIUS && can_splat {
            splat(seen, screen);
            has_splats = true;
        } else {
            sprites |= 1u << (item - first);
        }
    }
    if has_splats && atomicLoad(&splat_draw[1]) == 0u {
        atomicStore(&splat_draw[0], 3u);
        atomicStore(&splat_draw[1], 1u);
    }
    let before = sum_of_lower_lanes(lane, countOneBits(sprites));
    sieve[shape.tiles + tile * TILE_THREADS + lane] = sprites | (before << 16u);
    if lane == TILE_THREADS - 1u {
        sieve[tile] = before + countOneBits(sprites);
    }
}
