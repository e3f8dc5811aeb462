// What the two shapes of a Craigle share.

#import common/directions
#import worlds/craigles/dots

var<storage> visible: array<u32>;

struct Pose {
    position: vec3f,
    heading: vec3f,
    to_eye: vec3f,
    size: f32,
    colour: vec3f,
}

// A Craigle is never drawn under a pixel in size, or it would flicker.
fn pose_of(place: u32) -> Pose {
    let agent = visible[place];
    let body = bodies[agent];
    let motion = motions[agent];
    let heading = direction_3d(motion.velocity);
    return Pose(
        body.position,
        select(heading, vec3f(1.0, 0.0, 0.0), all(heading == vec3f())),
        direction_3d(camera.eye_from_focus - (body.position - camera.focus)),
        max(body.size, camera.pixel_size * clip_from_world(body.position).w),
        dot_of(agent).colour.rgb,
    );
}
