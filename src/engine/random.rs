//! The CPU twins of `common/hash.wgsl`, `common/random.wgsl` and `common/claims.wgsl`.

use super::clock::Clock;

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

pub struct Random {
    state: u32,
    stream: u32,
}

impl Random {
    pub fn new(clock: Clock, id: u64, purpose: u32) -> Self {
        let key = clock.key >> 32 << 32 | u64::from((clock.key as u32).wrapping_add(purpose));
        let pair = threefry(key, id);
        Self { state: pair as u32, stream: (pair >> 32) as u32 }
    }

    pub fn bits(&mut self) -> u32 {
        self.state = self.state.wrapping_add(0x9e37_79b9);
        mix_bits(mix_bits(self.state) ^ self.stream)
    }

    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 8) as f32 / 16_777_216.0
    }
}

pub fn claim_key(clock: Clock, agent: usize) -> u32 {
    const LOW: u32 = 0x7fff_ffff;
    let bits = (agent as u32 ^ clock.key as u32).wrapping_mul(0x7feb_352d) & LOW;
    let bits =
        (bits ^ (bits >> 15)).wrapping_add((clock.key >> 32) as u32).wrapping_mul(0x846c_a68b)
            & LOW;
    (bits ^ (bits >> 16)) | !LOW
}

/// For a run that was given none. It is short enough to type again.
pub fn fresh_seed() -> u64 {
    rand::random::<u32>().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threefry_gives_the_published_answers() {
        assert_eq!(threefry(0, 0), 0x99ba_4efe_6b20_0159);
        assert_eq!(threefry(u64::MAX, u64::MAX), 0xbb00_2be7_1cb9_96fc);
    }
}
