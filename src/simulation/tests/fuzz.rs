//! Mutated files must be read or refused, and never panic. `TEEM_FUZZ_SECONDS` keeps each test
//! going for that long.

use std::io::Read;
use std::time::{Duration, Instant};

use super::snapshots::{FIXTURES, saved};
use crate::engine::clock::Clock;
use crate::files::decode;
use crate::simulation::snapshot_file;
use crate::simulation::start::Start;
use crate::testing::Random;

const SPLICES: &[&[u8]] = &[
    b"\n",
    b",",
    b";",
    b"\"",
    b"-",
    b"e9",
    b"99999999999",
    b"NaN",
    b"\xff\xfe",
    b"\0",
    b"\xff\xff\xff\x7f",
    b"0",
    b"[",
    b".",
];

fn mutated(original: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..=random.bits() % 3 {
        let at = random.bits() as usize % bytes.len();
        let splice = SPLICES[random.bits() as usize % SPLICES.len()];
        let end = (at + splice.len()).min(bytes.len());
        match random.bits() % 5 {
            0 => bytes[at] ^= 1 << (random.bits() % 8),
            1 => bytes.truncate(at + 1),
            2 => drop(bytes.splice(at..at, splice.iter().copied())),
            _ => drop(bytes.splice(at..end, splice.iter().copied())),
        }
    }
    bytes
}

/// `read` gets a world's name and a mutation of its fixture, and says whether it was accepted.
fn fuzz(
    extension: &str,
    prepare: impl Fn(Vec<u8>) -> Vec<u8>,
    read: impl Fn(&str, Vec<u8>) -> bool,
) {
    let fixture =
        |name| format!("{}/tests/fixtures/{name}.{extension}", env!("CARGO_MANIFEST_DIR"));
    let originals = FIXTURES.map(|name| (name, prepare(std::fs::read(fixture(name)).unwrap())));
    let seconds = std::env::var("TEEM_FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let (end, mut cases, mut accepted) = (Instant::now() + Duration::from_secs(seconds), 0, 0);
    while cases < 300 || Instant::now() < end {
        let (world, original) = &originals[cases % originals.len()];
        accepted += usize::from(read(
            world,
            mutated(original, &mut Random::new(Clock::at(cases as u64, 0), 0, 0)),
        ));
        cases += 1;
    }
    println!("{accepted} of {cases} accepted");
    assert!(0 < accepted && accepted < cases);
}

#[test]
fn the_csv_reader_survives_mutation() {
    let blueprints: Vec<_> =
        FIXTURES.iter().map(|name| (name, saved(name).scenario.blueprint().unwrap())).collect();
    let first_rows = |bytes: Vec<u8>| {
        bytes.split_inclusive(|byte| *byte == b'\n').take(6).flatten().copied().collect()
    };
    fuzz("csv", first_rows, |world, bytes| {
        let (_, blueprint) = blueprints.iter().find(|(name, _)| **name == world).unwrap();
        decode(&bytes).and_then(|text| Start::parse(&text, blueprint)).is_ok()
    });
}

/// Checksums would stop nearly every mutation, so the body is mutated behind them as well.
#[test]
fn the_snapshot_reader_survives_mutation() {
    let with_body = |file: Vec<u8>| {
        let mut body = Vec::new();
        lz4_flex::frame::FrameDecoder::new(&file[12..file.len() - 8])
            .read_to_end(&mut body)
            .unwrap();
        body
    };
    let file =
        std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/circles-v1.teem"))
            .unwrap();
    fuzz("teem", with_body, |_, body| {
        let salt = body.iter().fold(0u64, |salt, byte| salt.rotate_left(7) ^ u64::from(*byte));
        snapshot_file::read(&mutated(&file, &mut Random::new(Clock::at(salt, 0), 0, 0))[..]).ok();
        snapshot_file::read_body(&mut &body[..]).is_ok()
    });
}
