//! The CPU twins of `common/hash.wgsl`, `common/random.wgsl` and `common/claims.wgsl`.

use super::clock::Clock;
use super::hash::{mix_bits, threefry};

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
