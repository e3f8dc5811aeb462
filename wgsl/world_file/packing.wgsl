// A packed number is a signed count of steps in half a word: the low half, if its index is even.

fn unpacked(word: u32, index: u32) -> f32 {
    return f32(bitcast<i32>(word << (16u - 16u * (index & 1u))) >> 16u);
}

fn packed_into(word: u32, index: u32, steps: f32) -> u32 {
    let shift = 16u * (index & 1u);
    return (word & ~(0xffffu << shift)) | ((bitcast<u32>(i32(steps)) & 0xffffu) << shift);
}

fn unpacked_four(words: vec2u) -> vec4f {
    return vec4f(bitcast<vec4i>(words.xxyy << vec4u(16u, 0u, 16u, 0u)) >> vec4u(16u));
}

fn packed_four(steps: vec4f) -> vec2u {
    let bits = bitcast<vec4u>(vec4i(steps));
    return (bits.xz & vec2u(0xffffu)) | (bits.yw << vec2u(16u));
}
