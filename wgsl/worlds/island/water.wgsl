// The sea is a level plane with waves in its shading. Whatever lies behind it shades it.

#import worlds/island/light

const SHALLOW_WATER = vec3f(0.02, 0.46, 0.46);
const DEEP_WATER = vec3f(0.004, 0.075, 0.2);

// The slope of one train of waves. It fades where a pixel spans much of a wave.
fn ripple(place: vec2f, per_metre: vec2f, turns: f32, blur: f32) -> vec2f {
    let sharp = saturate(1.0 - 2.5 * blur * length(per_metre));
    return normalize(per_metre) * on_circle(dot(place, per_metre) + turns).x * sharp;
}

fn wave_normal(place: vec2f, blur: f32) -> vec3f {
    // Not even the swell shows.
    if blur > 8.0 {
        return vec3f(0.0, 1.0, 0.0);
    }
    let time = light.time;
    let swell = ripple(place, vec2f(0.031, 0.043), 5.0 * time, blur) + ripple(place, vec2f(-0.052, 0.027), 7.0 * time, blur);
    // The swell bends the shorter waves, which hides that they repeat.
    let bent = place + 1.7 * swell;
    var slope = 0.018 * swell;
    if blur < 2.1 {
        let chop = ripple(bent, vec2f(0.09, 0.17), 14.0 * time, blur) + ripple(bent, vec2f(-0.13, 0.26), 17.0 * time, blur);
        let fine = ripple(bent + 0.5 * chop, vec2f(0.61, 0.33), 26.0 * time, blur) + ripple(bent - 0.4 * chop, vec2f(-0.37, 0.83), 31.0 * time, blur);
        slope += 0.03 * chop + 0.035 * fine;
    }
    return normalize(vec3f(-slope.x, 1.0, -slope.y));
}

// What is seen along a unit `ray` that goes down. `below` is the albedo of the water and its floor.
fn sea_colour(ray: vec3f, below: vec3f, sunlit: f32) -> vec3f {
    let steepness = max(-ray.y, 1e-3);
    let offset = ray * abs(eye().y) / steepness;
    let normal = wave_normal(eye().xz + offset.xz, footprint(offset) / sqrt(steepness));
    var mirrored = reflect(ray, normal);
    mirrored.y = abs(mirrored.y);
    let grazing = 1.0 - saturate(dot(-ray, normal));
    let fresnel = 0.04 + 0.75 * grazing * grazing * grazing * grazing;
    let glitter = exp(220.0 * (dot(mirrored, light.key) - 1.0)) + 0.12 * exp(25.0 * (dot(mirrored, light.key) - 1.0));
    let colour = mix(lit(below, normal, sunlit), sky_colour(mirrored), fresnel);
    return hazy(colour + 0.8 * light.key_colour * glitter * sunlit, offset);
}
