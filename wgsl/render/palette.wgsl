// The tables come from `render/colouring.rs`, which the window's legends read too.

fn species_colour(species: u32) -> vec3f {
    var colours = SPECIES_COLOURS;
    return colours[species % 8u];
}

fn ramp_colour(share: f32) -> vec3f {
    var stops = RAMP;
    let place = 3.999 * saturate(share);
    return mix(stops[u32(place)], stops[u32(place) + 1u], fract(place));
}

fn colour_of_hue(degrees: f32) -> vec3f {
    let pure = saturate(abs(fract(degrees / 360.0 + vec3f(1.0, 2.0 / 3.0, 1.0 / 3.0)) * 6.0 - 3.0) - 1.0);
    let pastel = mix(vec3f(0.24), vec3f(1.0), pure);
    return 1.25 * pastel * pastel;
}
