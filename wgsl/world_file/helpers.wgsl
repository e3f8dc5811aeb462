// What a world file may use, less the prefix. A shader gets only those that it calls.
//
// One that not every hook may call says what it needs: see `Ability` in `worlds/file/language.rs`.
// docs/world-files.md describes each, and `skeletons/helper_*.wgsl` has those that follow from the file.

alias helper_Vector = Place;

const helper_PI = 3.14159265;
const helper_TAU = 6.28318531;
const helper_STEP_SECONDS = 1.0 / 60.0;

// Time, space and numbers of agents

fn helper_step_number() -> u32 { return clock.step.x; }
fn helper_time() -> f32 { return (f32(clock.step.x) + 4294967296.0 * f32(clock.step.y)) / 60.0; }
fn helper_world_size() -> helper_Vector { return lowered(grid.size); }
fn helper_world_centre() -> helper_Vector { return lowered(grid.origin + 0.5 * grid.size); }
fn helper_world_scale() -> f32 { return setting.scale; }
fn helper_population() -> u32 { return agent_counts.live; }
/// @needs(agent)
fn helper_id() -> u32 { return own_id().x; }
/// @needs(agent)
fn helper_generation() -> u32 { return own_generation(); }

// Life

/// @needs(changes)
fn helper_die(cause: u32) { set_cause(cause); }
/// @needs(changes)
fn helper_breed(children: u32) { add_children(children); }
/// @needs(claims)
fn helper_claim(priority: f32) { claim_neighbour(priority); }

// The world as a whole

/// @needs(stop)
fn helper_stop() { raise_fault(STOPPED); }

struct helper_Histogram {
    median: f32,
    gini: f32,
    // The first word of its bins, and how many they are.
    teem_bins: vec2u,
}

/// @needs(measures)
fn helper_bin_count(histogram: helper_Histogram, bin: u32) -> f32 {
    let bins = histogram.teem_bins;
    return select(0.0, f32(atomicLoad(&records[bins.x + select(0u, bin, bin < bins.y)])), bin < bins.y);
}

// Vectors

fn helper_offset_to(start: helper_Vector, end: helper_Vector) -> helper_Vector { return offset_between(start, end); }
fn helper_unit(vector: helper_Vector) -> helper_Vector { return lowered(direction_3d(lifted(vector))); }
fn helper_direction_at(angle: f32) -> vec2f { return on_circle(angle / TAU); }
fn helper_angle_of(vector: vec2f) -> f32 { return teem_atan2(vector.y, vector.x); }

fn helper_rotate(vector: vec2f, angle: f32) -> vec2f {
    let turn = on_circle(angle / TAU);
    return turn.x * vector + turn.y * vec2f(-vector.y, vector.x);
}

fn helper_bounce(position: helper_Vector, velocity: helper_Vector) -> helper_Vector {
    let inward = select(velocity, abs(velocity), position <= lowered(grid.origin));
    return select(inward, -abs(velocity), position >= lowered(grid.origin + grid.size));
}

// Chance

/// @needs(chance)
fn helper_random() -> f32 {
    let bits = random_bits();
    return fine_unit(bits, unit_from_bits(bits));
}

// A draw may round up to `high`. `low` takes those, as it has only half a share of its own. They
// are compared by their bits, or a compiler would take `low` from both sides.
fn helper_random_between(low: f32, high: f32) -> f32 {
    let number = low + (high - low) * helper_random();
    return select(number, low, bitcast<u32>(number) == bitcast<u32>(high));
}

/// @needs(chance)
fn helper_random_below(count: u32) -> u32 { return random_below(max(count, 1u)); }
/// @needs(chance)
fn helper_random_position() -> helper_Vector { return lowered(grid.origin + random_in_cube() * grid.size); }
fn helper_random_direction() -> helper_Vector { return helper_random_in_cone(lowered(vec3f(1.0, 0.0, 0.0)), PI); }

/// @needs(chance)
fn helper_chance(probability: f32) -> bool {
    require_that(!is_nan(probability), BAD_CHANCE);
    return random_chance(probability);
}

/// @needs(chance)
fn helper_random_normal() -> f32 {
    return random_normal_pair().x;
}

/// @needs(chance)
fn helper_random_in_cone(axis: helper_Vector, angle: f32) -> helper_Vector {
    let heading = lifted(helper_unit(axis));
    let widest = clamp(angle, -PI, PI);
    if DIMENSIONS == 2u {
        return lowered(vec3f(helper_rotate(heading.xy, widest * random_signed()), 0.0));
    }
    return lowered(random_in_cone(heading, degrees(widest)));
}

// Value noise, with the seed that the world was founded with.
fn helper_noise(position: helper_Vector) -> f32 {
    let corner = vec3i(floor(checked_point(position)));
    let share = smoothstep(vec3f(), vec3f(1.0), fract(lifted(position)));
    var sum = 0.0;
    for (var i = 0u; i < 1u << DIMENSIONS; i++) {
        let side = (vec3u(i) >> vec3u(0u, 1u, 2u)) & vec3u(1u);
        let place = vec3u(corner) + side;
        let weights = select(1.0 - share, share, side == vec3u(1u));
        let bits = mix_bits(mix_bits(mix_bits(place.x ^ clock.world_seed.x) + place.y) + (place.z ^ clock.world_seed.y));
        sum += weights.x * weights.y * weights.z * unit_from_bits(bits);
    }
    return sum;
}

// Looks

struct helper_Look {
    shape: u32,
    direction: helper_Vector,
    radius: f32,
    colour: vec3f,
    glow: f32,
    extent: f32,
    // Of a link, the colour and the radius at its target.
    far: vec4f,
}

fn helper_disc(colour: vec3f) -> helper_Look { return look_with(0u, lowered(vec3f()), 0.25, colour, 2.0); }
fn helper_arrow(direction: helper_Vector, colour: vec3f) -> helper_Look { return look_with(1u, direction, 0.3, colour, 2.0); }
fn helper_cube(direction: helper_Vector, colour: vec3f) -> helper_Look { return look_with(2u, direction, 0.3, colour, 2.0); }
fn helper_shaped(direction: helper_Vector, colour: vec3f, extent: f32) -> helper_Look {
    return look_with(3u, direction, 0.3, colour, clamp(extent, 1.0, 16.0));
}
fn helper_line(colour: vec3f) -> helper_Look { return helper_sized(helper_disc(colour), 0.03 * setting.spacing); }

fn look_with(shape: u32, direction: helper_Vector, spacings: f32, colour: vec3f, extent: f32) -> helper_Look {
    let radius = spacings * setting.spacing;
    return helper_Look(shape, direction, radius, colour, 0.0, extent, vec4f(colour, radius));
}

fn helper_sized(look: helper_Look, radius: f32) -> helper_Look {
    return helper_Look(look.shape, look.direction, radius, look.colour, look.glow, look.extent, vec4f(look.far.rgb, radius));
}

fn helper_glowing(look: helper_Look, glow: f32) -> helper_Look {
    return helper_Look(look.shape, look.direction, look.radius, look.colour, glow, look.extent, look.far);
}

fn helper_tapered(at_source: helper_Look, at_target: helper_Look) -> helper_Look {
    let light = 1.0 + clamp(vec2f(at_source.glow, at_target.glow), vec2f(), vec2f(4.0));
    let far = vec4f(at_target.colour * light.y, at_target.radius);
    return helper_Look(at_source.shape, at_source.direction, at_source.radius, at_source.colour * light.x, 0.0, at_source.extent, far);
}

/// @needs(canvas)
fn helper_fill(to_edge: f32, colour: vec3f) { paint_canvas(colour, 1.0, canvas_cover(to_edge)); }
/// @needs(canvas)
fn helper_shine(to_edge: f32, colour: vec3f) { paint_canvas(colour, 0.0, canvas_cover(to_edge)); }
/// @needs(canvas)
fn helper_pixel_width() -> f32 { return canvas_pixel; }

fn helper_to_circle(point: vec2f, centre: vec2f, radius: f32) -> f32 {
    return distance(point, centre) - radius;
}

// Exact at the edge, which is all that a pixel's cover depends on.
fn helper_to_ellipse(point: vec2f, centre: vec2f, radii: vec2f) -> f32 {
    let axes = max(radii, vec2f(1e-6));
    let scaled = (point - centre) / axes;
    let out = length(scaled);
    return (out - 1.0) * (out + 1e-6) / (length(scaled / axes) + 1e-6 / min(axes.x, axes.y));
}

fn helper_to_line(point: vec2f, start: vec2f, end: vec2f, radius: f32) -> f32 {
    let line = end - start;
    let along = saturate(dot(point - start, line) / max(dot(line, line), 1e-12));
    return distance(point, start + along * line) - radius;
}

fn helper_hue(turns: f32) -> vec3f { return colour_of_hue(360.0 * turns); }
fn helper_hue_of(direction: helper_Vector) -> vec3f { return colour_of_hue(degrees(helper_angle_of(direction.xy))); }
fn helper_ramp(share: f32) -> vec3f { return ramp_colour(share); }
// `PALETTE` has three bits for each colour.
fn helper_palette(index: u32) -> vec3f { return species_colour(PALETTE >> (3u * (index % 8u))); }
