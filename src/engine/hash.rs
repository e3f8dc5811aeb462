//! Integer hashes, the twins of those in `common/hash.wgsl`.

pub fn mix_bits(value: u32) -> u32 {
    let bits = (value ^ (value >> 16)).wrapping_mul(0x7feb_352d);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}

/// Threefry-2x32 with 20 rounds. The low word of each number comes first.
pub fn threefry(key: u64, counter: u64) -> u64 {
    let [low, high] = [key as u32, (key >> 32) as u32];
    let keys = [low, high, low ^ high ^ 0x1bd1_1bda];
    let mut x = (counter as u32).wrapping_add(low);
    let mut y = ((counter >> 32) as u32).wrapping_add(high);
    for block in 1..=5 {
        for rotation in [[17, 29, 16, 24], [13, 15, 26, 6]][block % 2] {
            x = x.wrapping_add(y);
            y = y.rotate_left(rotation) ^ x;
        }
        x = x.wrapping_add(keys[block % 3]);
        y = y.wrapping_add(keys[(block + 1) % 3]).wrapping_add(block as u32);
    }
    u64::from(y) << 32 | u64::from(x)
}
