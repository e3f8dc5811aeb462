// Blurs the map along its columns, and gives each cell its colour and its light.

#import common/dispatch
#import render/colouring
#import render/density_shape

var<storage> map_sums: array<u32>;
var<storage> map_blurred: array<mat2x4f>;
var<storage> map_blocks: array<mat2x4f>;
var<storage, read_write> map_colours: array<u32>;

// The densest crowds are this much brighter than their members, and a little paler.
const GLARE = 0.5;
// The variance that chance gives a blurred count, over that count: the sum of the squared weights.
const NOISE = 0.075;

fn block_row(block: u32, along: f32) -> mat2x4f {
    return map_blocks[block] * (1.0 - along) + map_blocks[block + 1u] * along;
}

fn surroundings_of(cell: u32) -> mat2x4f {
    let blocks = map_shape.cells / MAP_BLOCK;
    let at = clamp(vec2f(vec2u(cell % map_shape.cells.x, cell / map_shape.cells.x)) / f32(MAP_BLOCK) - 0.5, vec2f(), vec2f(blocks - 2u));
    let block = u32(at.y) * blocks.x + u32(at.x);
    let within = fract(at);
    return block_row(block, within.x) * (1.0 - within.y) + block_row(block + blocks.x, within.x) * within.y;
}

// From 0 where a cell differs from its surroundings as much as chance would have it, towards 1.
fn significance(own: mat2x4f, around: mat2x4f) -> f32 {
    var excess = 0.0;
    var expected = 1.0;
    for (var half = 0; half < 2; half++) {
        let gap = own[half] - around[half];
        let spread = around[half] + 0.1 * MAP_UNIT;
        excess += dot(gap * gap / spread, vec4f(1.0)) / (NOISE * MAP_UNIT);
        expected += 3.5 * dot(around[half] / spread, vec4f(1.0));
    }
    return saturate(1.0 - expected / max(excess, 1e-3));
}

fn colours_from(first: u32) -> mat4x4f {
    return mat4x4f(
        unpacked_colour(map_sums[first]),
        unpacked_colour(map_sums[first + 1u]),
        unpacked_colour(map_sums[first + 2u]),
        unpacked_colour(map_sums[first + 3u]),
    );
}

// Each species has a say by its heads to the power of `sharpness`, so colours mix only at a front.
fn leading_colour(heads: mat2x4f, sharpness: f32) -> vec3f {
    let larger = max(heads[0], heads[1]);
    let most = max(max(larger.x, larger.y), max(larger.z, max(larger.w, 1e-3)));
    let low = pow(max(heads[0] / most, vec4f(0.2)), vec4f(sharpness));
    let high = pow(max(heads[1] / most, vec4f(0.2)), vec4f(sharpness));
    return (colours_from(0u) * low + colours_from(4u) * high).rgb / max(dot(low + high, vec4f(1.0)), 1e-3);
}

// The mean of many hues is grey. This gives it the chroma and the brightness of its members again.
fn purified(mean: vec3f, members: vec2f) -> vec3f {
    return max(members.y - (brightest(mean) - mean) * members.x / max(chroma(mean), 0.002), vec3f());
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let cell = i32(item_index(group, lane));
    let count = i32(map_shape.cells.x * map_shape.cells.y);
    if cell >= count {
        return;
    }
    var own = mat2x4f();
    for (var offset = -2; offset <= 2; offset++) {
        own += map_blurred[clamp(cell + offset * i32(map_shape.cells.x), 0, count - 1)] * blur_weight(offset);
    }
    let around = surroundings_of(u32(cell));
    let trust = significance(own, around);
    let sums = own * trust + around * (1.0 - trust);

    var heads = sums[0].x;
    var colour = purified(sums[0].yzw / max(heads, 1.0), sums[1].xy / max(heads, 1.0));
    if colouring.summary == LEADER {
        heads = dot(sums[0] + sums[1], vec4f(1.0));
        colour = leading_colour(sums, 1.0 / mix(0.006, 0.12, trust));
    } else if colouring.summary == MEAN_VALUE {
        colour = ramp_colour(sums[0].y / max(heads, 1.0));
    }
    // It starts slowly, so that stragglers stay dim and crowds stand out.
    let density = heads / (MAP_UNIT * map_shape.usual);
    let light = 1.0 - exp(-0.85 * density * density / (density + 0.6));
    map_colours[cell] = packed_colour(vec4f(colour + GLARE * light * light * light * (colour + 0.25), 1.0) * light);
}
