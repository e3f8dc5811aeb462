// The land, dark enough for the life on it to shine: seas, shallows, soil by its fertility and its
// temperature, and ridges lit from the upper left. The far view's map is laid in here, so that it
// ends at the coast and takes the light of the hills.

#import render/camera
#import render/density_sample
#import worlds/primordial/terrain

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) position: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Point {
    let position = drawn_corner(0.5 * grid.size.xy, grid.size.xy, quad_corner(index));
    return Point(clip_from_world(vec3f(position, 0.0)), position);
}

fn soil_colour(fertility: f32, temperature: f32) -> vec3f {
    let bare = mix(vec3f(0.028, 0.035, 0.046), vec3f(0.044, 0.028, 0.014), smoothstep(0.15, 0.75, temperature));
    let lush = mix(vec3f(0.010, 0.021, 0.022), vec3f(0.012, 0.022, 0.008), smoothstep(0.15, 0.75, temperature));
    return mix(bare, lush, sqrt(fertility));
}

@fragment
fn fragment(in: Point) -> @location(0) vec4f {
    let around = cells_around(in_world(in.position, vec2f()));
    let cells = around.cells;
    let ground = height_at(around);
    let height = ground.x;
    let cells_per_pixel = camera.pixel_size * land.cells_per_unit.x;
    // Heights over this are distances in pixels.
    let per_pixel = max(length(ground.yz) * cells_per_pixel, 1e-5);

    let deep = mix(vec3f(0.002, 0.010, 0.028), vec3f(0.0008, 0.0026, 0.011), smoothstep(0.0, 0.55, SHALLOWS - height));
    let shallow = mix(vec3f(0.003, 0.018, 0.040), vec3f(0.006, 0.036, 0.058), saturate(1.0 - height / SHALLOWS));
    var colour = mix(deep, shallow, saturate(0.5 + (height - SHALLOWS) / per_pixel));
    if height > -per_pixel {
        let fertility = blend(vec4f(soils[cells.x], soils[cells.y], soils[cells.z], soils[cells.w]), around.within).x;
        let temperature = blend(vec4f(climates[cells.x], climates[cells.y], climates[cells.z], climates[cells.w]), around.within).x;
        // A cell's slope is flat, so its light would show the cells from close by.
        let slope = dot(ground.yz, vec2f(0.7)) * smoothstep(0.05, 0.3, cells_per_pixel) * sqrt(f32(land.cells.x));
        let sunlit = 1.0 + 0.8 * slope / (abs(slope) + 1.6);
        let life = map_at(in.clip.xy);
        let soil = soil_colour(fertility, temperature) * (1.0 - life.a) + life.rgb;
        let rock = mix(vec3f(0.05, 0.048, 0.054), vec3f(0.3, 0.3, 0.34), saturate(1.5 * (height - RIDGE)));
        let dry = mix(soil, rock, saturate(0.5 + (height - RIDGE) / per_pixel));
        colour = mix(colour, dry * sunlit, saturate(0.5 + height / per_pixel));
    }
    let coastline = saturate(1.0 - abs(height) / per_pixel);
    return vec4f(colour + coastline * vec3f(0.03, 0.045, 0.05), 1.0);
}
