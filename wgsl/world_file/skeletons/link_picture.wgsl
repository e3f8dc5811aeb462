// For the shaders that draw links.

#import render/colouring

const IS_SKIN = $skin;

// The colour of a link's end, whose look has the colour `own`.
fn colour_at(end: u32, own: vec3f) -> vec3f {
    return $colour;
}
