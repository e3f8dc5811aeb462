//! The results in the University of Sheffield's FLAMEGPU/FLAMEGPU2-circles-benchmark repository,
//! for version 2.0.0-rc, compiled at run time with its checks off.

use crate::worlds::Published;

const SOURCE: &str = "FLAME GPU 2, as published for steps 1-200 (for ours: --warmup 0 --steps 200)";

pub const FLAME_GPU_2: &[Published] = &[
    Published {
        source: SOURCE,
        population: 10_648,
        cards: &[("L40", 0.181), ("H100 PCIe", 0.259), ("A100", 0.314), ("V100", 0.287)],
    },
    Published {
        source: SOURCE,
        population: 64_000,
        cards: &[("L40", 0.219), ("H100 PCIe", 0.298), ("A100", 0.358), ("V100", 0.436)],
    },
    Published {
        source: SOURCE,
        population: 1_000_000,
        cards: &[("L40", 1.457), ("H100 PCIe", 2.122), ("A100", 2.701), ("V100", 3.720)],
    },
];
