// Moves the brush from where the pointer's ray meets sea level to where it first meets the ground.

#import render/camera
#import worlds/island/surface

var<storage, read_write> brush: Brush;

const SAMPLES = 512u;

@compute @workgroup_size(1)
fn main() {
    let eye = camera.focus + camera.eye_from_focus;
    let aimed = vec3f(brush.position.x, camera.lift, brush.position.y);
    let end = mix(eye, aimed, eye.y / max(eye.y - camera.lift, TINY));
    let start = mix(end, eye, saturate(params.terrain.peak / max(eye.y, TINY)));
    for (var sample = 0u; sample < SAMPLES; sample++) {
        let point = mix(start, end, f32(sample) / f32(SAMPLES));
        if point.y < surface_at(island_at(point.xz), point.xz).height {
            brush.position = point.xz;
            return;
        }
    }
}
