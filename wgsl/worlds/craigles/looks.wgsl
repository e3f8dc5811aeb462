// What the two shapes of a Craigle share.

#import common/directions
#import render/depth_cue

var<storage> bodies: array<Body>;
var<storage> motions: array<Motion>;

struct Pose {
    position: vec3f,
    heading: vec3f,
    to_eye: vec3f,
    size: f32,
    colour: vec3f,
}

fn colour_of_hue(degrees: f32) -> vec3f {
    let pure = saturate(abs(fract(degrees / 360.0 + vec3f(1.0, 2.0 / 3.0, 1.0 / 3.0)) * 6.0 - 3.0) - 1.0);
    let pastel = mix(vec3f(0.24), vec3f(1.0), pure);
    return 1.25 * pastel * pastel;
}

// A Craigle is never drawn under `least_pixels` in size, or it would flicker.
fn pose_of(agent: u32, least_pixels: f32) -> Pose {
    let body = bodies[agent];
    let motion = motions[agent];
    let heading = direction_3d(motion.velocity);
    return Pose(
        body.position,
        select(heading, vec3f(1.0, 0.0, 0.0), all(heading == vec3f())),
        direction_3d(camera.eye_from_focus - (body.position - camera.focus)),
        max(body.size, least_pixels * camera.pixel_size * clip_from_world(body.position).w),
        depth_cued(colour_of_hue(motion.hue), body.position),
    );
}
