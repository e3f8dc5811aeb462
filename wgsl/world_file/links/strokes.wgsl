// A link as it lies on the screen. `skeletons/link_picture.wgsl` has the rest.

#import render/depth_cue
#import render/dot
#import world_file/links/ends

// A link that goes round a torus is cut at each seam.
const PIECES = select(1u, DIMENSIONS + 1u, WRAPPED);
// Lines that are thinner than a pixel cover the picture about so many times at most.
const MOST_LAYERS = 8.0;
// The nearest to the eye that a line is drawn, as a clip w.
const NEAREST = 0.02;

// The part of a link between two seams that is in view. Each pair is for its two ends.
struct Stroke {
    // The pixel from the top left, the radius in pixels, and 1 over the clip w.
    ends: array<vec4f, 2>,
    // How far each is from the source to the target.
    shares: vec2f,
    // With 0 it is not drawn.
    opacity: f32,
}

// The short way from a link's source to its target.
struct Course {
    start: vec3f,
    offset: vec3f,
    // The lowest corner of the space that is drawn.
    corner: vec3f,
}

fn course_of(link: u32) -> Course {
    let start = agent_at(2u * link).position;
    let offset = offset_between(start, agent_at(2u * link + 1u).position);
    let corner = select(grid.origin, camera.focus - 0.5 * grid.size, camera.period.x > 0.0);
    return Course(lifted(start), lifted(offset), corner);
}

fn look_of_link(link: u32, course: Course) -> helper_Look {
    if HAS_LOOK_LINK {
        begin(0u, WATCHING_ROUNDS);
        return call_look_link(load_link(link), agent_at(2u * link), agent_at(2u * link + 1u));
    }
    // Long links are finer, or they would hide the ground.
    let share = setting.spacing / max(length(course.offset) / 3.0, setting.spacing);
    return helper_sized(helper_line(vec3f(0.07, 0.1, 0.16)), 0.03 * setting.spacing * share);
}

// How many whole spaces a point lies beyond the one that is drawn.
fn laps_to(course: Course, position: vec3f) -> vec3f {
    return floor((position - course.corner) * grid.inverse_size) * f32(WRAPPED);
}

// The shares of the way at which a piece begins and ends.
fn piece_of(course: Course, piece: u32) -> vec2f {
    if !WRAPPED {
        return vec2f(0.0, 1.0);
    }
    let inside = course.start - course.corner - grid.size * laps_to(course, course.start);
    let room = select(inside, grid.size - inside, course.offset > vec3f());
    let crosses = abs(course.offset) > max(room, vec3f());
    let seams = select(vec3f(1.0), saturate(room / max(abs(course.offset), vec3f(1e-20))), crosses);
    let first = min(seams.x, min(seams.y, seams.z));
    let last = max(seams.x, max(seams.y, seams.z));
    let second = max(min(seams.x, seams.y), min(max(seams.x, seams.y), seams.z));
    let is_this = vec4f(vec4u(piece) == vec4u(0u, 1u, 2u, 3u));
    return vec2f(dot(is_this, vec4f(0.0, first, second, last)), dot(is_this, vec4f(first, second, last, 1.0)));
}

// Narrows `shares` to where a value is positive, which runs evenly between these two.
fn where_positive(shares: vec2f, at_0: f32, at_1: f32) -> vec2f {
    let zero = abs(at_0) / max(abs(at_0) + abs(at_1), 1e-20);
    let kept = vec2f(select(0.0, zero, at_0 < 0.0), select(1.0, zero, at_1 < 0.0));
    return vec2f(max(shares.x, kept.x), min(shares.y, kept.y));
}

fn end_on_screen(position: vec3f, radius: f32) -> vec4f {
    let screen = on_screen(Dot(position, radius, vec4f(), 1.0));
    return vec4f(screen.xyz, 1.0 / max(screen.w, 1e-4));
}

// Of very many hairlines only some are drawn, and those more strongly. This is their share.
fn share_drawn(course: Course, width: f32, nearness: f32) -> f32 {
    let area = select(grid.size.x * grid.size.y, dot(grid.size, grid.size.yzx) / 3.0, DIMENSIONS == 3u);
    let layers = f32(link_counts.live) * length(course.offset) * camera.pixel_size / (nearness * area);
    return min(max(MOST_LAYERS / max(layers, 1e-6), width), 1.0);
}

fn stroke_of(link: u32, course: Course, look: helper_Look, piece: vec2f) -> Stroke {
    let start = course.start - grid.size * laps_to(course, course.start + 0.5 * (piece.x + piece.y) * course.offset);
    let ahead = vec2f(clip_from_world(start).w, clip_from_world(start + course.offset).w) - NEAREST;
    let shares = where_positive(piece, ahead.x, ahead.y);
    let radii = clamp(vec2f(look.radius, look.far.w), vec2f(), vec2f(length(grid.size)));
    let first = end_on_screen(start + shares.x * course.offset, mix(radii.x, radii.y, shares.x));
    let last = end_on_screen(start + shares.y * course.offset, mix(radii.x, radii.y, shares.y));

    let widest = max(first.z, last.z);
    let low = vec4f(first.xy, last.xy) + widest + 2.0;
    let high = camera.viewport.xyxy + widest + 2.0 - vec4f(first.xy, last.xy);
    var seen = where_positive(where_positive(vec2f(0.0, 1.0), low.x, low.z), low.y, low.w);
    seen = where_positive(where_positive(seen, high.x, high.z), high.y, high.w);
    let ends = array(mix(first, last, seen.x), mix(first, last, seen.y));

    // A link that is too small to make out leaves the picture to the dots of its agents.
    let nearness = max(ends[0].w, ends[1].w);
    let pixels = length(course.offset) * nearness / camera.pixel_size + 2.0 * widest;
    let share = share_drawn(course, 2.0 * widest, nearness);
    let lot = unit_from_bits(mix_bits(mix_bits(entry_at(2u * link)) + entry_at(2u * link + 1u)));
    let is_sound = is_finite(look.radius) && is_finite(look.far.w) && widest > 0.0;
    let shows = is_sound && shares.x < shares.y && seen.x < seen.y && lot < share;
    let opacity = select(0.0, smoothstep(1.0, 2.5, pixels) / max(share, 1e-6), shows);
    // On the screen, the nearer end takes up more of the way.
    let onward = seen * last.w / vec2f(ends[0].w, ends[1].w);
    return Stroke(ends, mix(shares.xx, shares.yy, onward), opacity);
}

// For the culling, which keeps a link if its dot is in view.
fn dot_of(link: u32) -> Dot {
    let course = course_of(link);
    let look = look_of_link(link, course);
    var shows = false;
    for (var number = 0u; number < PIECES && !shows; number++) {
        let piece = piece_of(course, number);
        shows = piece.x < piece.y && stroke_of(link, course, look, piece).opacity > 0.0;
    }
    return Dot(camera.focus, 0.0, vec4f(), f32(shows));
}
