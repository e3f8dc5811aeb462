// Each link as a line with round ends, which is shaded like a tube where it is wide.
//
// A skin takes two passes: the round ends of all links, and then what lies between them. So no end
// shows on top of the next link, and a chain looks like one body.

#import world_file/links/strokes

var<storage> visible: array<u32>;

struct Tube {
    @builtin(position) clip: vec4f,
    // In pixels, along the line from its first end and across it.
    @location(0) place: vec2f,
    // The length and the radii of both ends, in pixels, and the opacity.
    @location(1) @interpolate(flat) form: vec4f,
    @location(2) @interpolate(flat) first_colour: vec3f,
    @location(3) @interpolate(flat) last_colour: vec3f,
    // Where the light comes from, in the line's own axes, and the pass.
    @location(4) @interpolate(flat) light: vec3f,
}

// With y down the screen. A ball has the same.
const LIGHT = vec3f(-0.4, -0.55, 0.73);

fn colour_along(link: u32, course: Course, look: helper_Look, share: f32) -> vec3f {
    let first = colour_at(2u * link, clamp(look.colour, vec3f(), vec3f(4.0)));
    let last = colour_at(2u * link + 1u, clamp(look.far.rgb, vec3f(), vec3f(4.0)));
    return mix(first, last, share) * (1.0 + clamp(look.glow, 0.0, 4.0));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) pass_number: u32) -> Tube {
    let link = visible[index / (6u * PIECES)];
    let course = course_of(link);
    let piece = piece_of(course, index / 6u % PIECES);
    var out: Tube;
    out.clip = OFF_SCREEN;
    if piece.x >= piece.y {
        return out;
    }
    let look = look_of_link(link, course);
    let stroke = stroke_of(link, course, look, piece);
    let first = stroke.ends[0];
    let last = stroke.ends[1];
    let widest = max(max(first.z, last.z), 0.5);
    if stroke.opacity == 0.0 || (pass_number == 1u && widest < 1.0) {
        return out;
    }
    let span = distance(first.xy, last.xy);
    let along = select(vec2f(1.0, 0.0), (last.xy - first.xy) / max(span, 1e-3), span > 1e-3);
    let across = vec2f(-along.y, along.x);
    let corner = quad_corner(index);
    let overhang = select(widest + 0.5, 0.5, pass_number == 1u);
    out.place = vec2f(select(-overhang, span + overhang, corner.x > 0.0), corner.y * (widest + 0.5));
    let pixel = first.xy + out.place.x * along + out.place.y * across;
    out.clip = vec4f((pixel / camera.viewport - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0);
    out.form = vec4f(span, first.z, last.z, stroke.opacity);
    out.first_colour = colour_along(link, course, look, stroke.shares.x);
    out.last_colour = colour_along(link, course, look, stroke.shares.y);
    out.light = vec3f(dot(LIGHT.xy, along), dot(LIGHT.xy, across), f32(pass_number));
    if DIMENSIONS == 3u {
        let start = course.start - grid.size * laps_to(course, course.start + 0.5 * (piece.x + piece.y) * course.offset);
        out.first_colour = depth_cued(out.first_colour, start + stroke.shares.x * course.offset);
        out.last_colour = depth_cued(out.last_colour, start + stroke.shares.y * course.offset);
        // A little behind its own agents. In perspective, clip z is the same everywhere.
        let behind = 0.3 * setting.spacing / length(camera.eye_from_focus);
        out.clip.z = saturate(camera.clip_from_focus[3].z / (1.0 / select(first.w, last.w, corner.x > 0.0) + behind));
    }
    return out;
}

@fragment
fn fragment(in: Tube) -> @location(0) vec4f {
    let span = in.form.x;
    let share = saturate(in.place.x / max(span, 1e-3));
    let true_radius = mix(in.form.y, in.form.z, share);
    // A line that is thinner than a pixel would break up, so it fades instead.
    let radius = max(true_radius, 0.5);
    let from_axis = in.place - vec2f(share * span, 0.0);
    var cover = saturate(radius + 0.5 - length(from_axis)) * min(in.form.w * true_radius / radius, 1.0);
    if IS_SKIN && max(in.form.y, in.form.z) >= 1.0 {
        let between = min(in.place.x, span - in.place.x) + 0.5;
        cover *= select(f32(between < 1.0), saturate(between), in.light.z == 1.0);
    }
    let out = from_axis / radius;
    let normal = vec3f(out, sqrt(saturate(1.0 - dot(out, out))));
    let facing = saturate(dot(normal, vec3f(in.light.xy, LIGHT.z)));
    let colour = mix(in.first_colour, in.last_colour, share);
    let gleam = 0.3 * pow(max(facing, 1e-3), 24.0) * max(colour.r, max(colour.g, colour.b));
    let lit = colour * (0.22 + 0.9 * facing * facing) + gleam;
    return vec4f(mix(colour, lit, smoothstep(0.8, 2.5, radius)), 1.0) * cover;
}
