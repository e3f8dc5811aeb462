// Eight colours that stay apart under the common kinds of colour blindness, after Okabe and Ito,
// brightened for a dark ground. In linear light.
fn species_colour(species: u32) -> vec3f {
    var colours = array(
        vec3f(0.093, 0.503, 0.930),
        vec3f(0.950, 0.380, 0.010),
        vec3f(0.790, 0.210, 0.480),
        vec3f(0.010, 0.560, 0.290),
        vec3f(0.900, 0.820, 0.070),
        vec3f(0.850, 0.100, 0.020),
        vec3f(0.060, 0.140, 0.900),
        vec3f(0.780, 0.780, 0.800),
    );
    return colours[species % 8u];
}
