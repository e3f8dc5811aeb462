// Adds an agent to the far view's map. By the colouring's `summary`, a cell's eight sums are:
//
//     LEADER        the head count of each species or label
//     MEAN_VALUE    the head count, then the field's place on the ramp
//     MEAN_COLOUR   the head count, then red, green, blue, chroma and brightness

#import render/colouring
#import render/density_shape
#import render/dot

var<storage, read_write> map_sums: array<atomic<u32>>;

// Returns the share of the agent's light that the map has taken. A sprite keeps all of its own.
fn add_to_map(agent: u32, seen: Dot, screen: vec4f) -> f32 {
    let share = 1.0 - smoothstep(0.6, SMALLEST_RADIUS, screen.z);
    let cell = (screen.xy - map_shape.corner) / map_shape.cell_pixels;
    let is_inside = all(cell >= vec2f()) && all(cell < vec2f(map_shape.cells)) && screen.w > 0.0;
    if map_shape.share == 0.0 || share == 0.0 || seen.extent == 0.0 || !is_inside {
        return 0.0;
    }
    let first = 8u * (1u + u32(cell.y) * map_shape.cells.x + u32(cell.x));
    let weight = MAP_UNIT * share * seen.colour.a;
    let colour = min(seen.colour.rgb, vec3f(MAP_WHITE));
    if colouring.summary == LEADER {
        let label = colour_word(agent) % 8u;
        atomicAdd(&map_sums[first + label], u32(weight));
        // A species shows in the colour of its brightest member.
        let word = packed_colour(vec4f(colour, brightest(colour)));
        if word > atomicLoad(&map_sums[label]) {
            atomicMax(&map_sums[label], word);
        }
    } else if colouring.summary == MEAN_VALUE {
        atomicAdd(&map_sums[first], u32(weight));
        atomicAdd(&map_sums[first + 1u], u32(weight * ramp_share(agent)));
    } else {
        let sums = vec4u(weight * vec4f(colour, chroma(colour)));
        atomicAdd(&map_sums[first], u32(weight));
        atomicAdd(&map_sums[first + 1u], sums.x);
        atomicAdd(&map_sums[first + 2u], sums.y);
        atomicAdd(&map_sums[first + 3u], sums.z);
        atomicAdd(&map_sums[first + 4u], sums.w);
        atomicAdd(&map_sums[first + 5u], u32(weight * brightest(colour)));
    }
    return share * map_shape.share;
}
