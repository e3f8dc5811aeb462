//! The engine's kernels against serial CPU versions. `teem doctor` and the tests both run these.
//! Each returns the number of wrong answers.

use serde_json::json;

use super::bare;
use crate::engine::clock::{self, Clock};
use crate::engine::random::{Random, claim_key, mix_bits};
use crate::engine::scan::{self, Scan};
use crate::engine::{Column, Ledger, Population, Roster, Turnover};
use crate::error::Result;
use crate::gpu::{Buffer, Extent, Gpu, Kernel, Memory};
use crate::scenario::Scenario;
use crate::simulation::Simulation;

fn differences<T: PartialEq>(found: &[T], expected: &[T]) -> u64 {
    let unequal = found.iter().zip(expected).filter(|(a, b)| a != b).count();
    (unequal + found.len().abs_diff(expected.len())) as u64
}

fn memory_for(gpu: &Gpu, kernels: &[Kernel], population: Option<&Population>) -> Result<Memory> {
    let memory = Memory::new(gpu, &bare::buffers(kernels, population)?)?;
    memory.write(&clock::buffer(), &[Clock::at(7, 1)]).map(|()| memory)
}

pub fn scan(gpu: &Gpu, length: u32) -> Result<u64> {
    let bytes = 4 * u64::from(length.next_multiple_of(scan::ALIGNMENT));
    let (counts, starts) = (Buffer::zeroed("counts", bytes), Buffer::scratch("starts", bytes));
    let fullest = Buffer::zeroed("fullest", 4);
    let span = scan::span("span", 0, length);
    let (longest, input) =
        (length.max(1), (0..length).map(|i| mix_bits(i + 1) % 999).collect::<Vec<_>>());
    let kernels = Scan {
        span,
        longest,
        counts: counts.clone(),
        starts: starts.clone(),
        fullest: fullest.clone(),
    }
    .kernels();
    let memory = memory_for(gpu, &kernels, None)?;
    memory.write(&counts, &input)?;
    memory.run(&kernels)?;
    memory.check_canaries()?;
    let expected: Vec<u32> =
        input.iter().scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count))).collect();
    Ok(differences(&memory.read(&starts, input.len())?, &expected)
        + differences(&memory.read(&counts, input.len())?, &vec![0u32; input.len()])
        + u64::from(memory.read_one::<u32>(&fullest)? != input.into_iter().max().unwrap_or(0)))
}

/// A fifth die of two causes, and a quarter ask for twins, with room for `capacity` in all.
pub fn compaction(gpu: &Gpu, count: u32, capacity: u32) -> Result<u64> {
    let columns = vec![Column::new("tags", "Tag").count("tag")];
    let agents = Population { name: "agents", founders: count, capacity, columns };
    let marks = agents.scratch("marks", 1);
    let kernels = Turnover { population: &agents, marks: marks.clone(), litter: 2 }.kernels();
    let cause = |agent: u32| [1, 2, 0, 0, 0, 0, 0, 0, 0, 0][mix_bits(agent + 9) as usize % 10];
    let breeds = |agent: &u32| mix_bits(!agent).is_multiple_of(4);
    let memory = memory_for(gpu, &kernels, Some(&agents))?;
    let words: Vec<u32> =
        (0..count).map(|agent| cause(agent) | u32::from(breeds(&agent)) << 5).collect();
    memory.write(&marks, &words)?;
    memory.write(&agents.sorted_buffer(&agents.columns[0]), &(0..count).collect::<Vec<_>>())?;
    // The ids are about to pass 2^32.
    let first_id = u64::from(u32::MAX);
    agents.write_roster(&memory, Roster { next_id: first_id, ..agents.founding_roster() })?;
    memory.run(&kernels)?;
    memory.check_canaries()?;

    let survivors: Vec<u32> = (0..count).filter(|agent| cause(*agent) == 0).collect();
    let litters = (0..count).filter(breeds).count();
    let born = 2 * litters.min((capacity as usize - survivors.len()) / 2);
    let tags = agents.read_columns(&memory)?.concat();
    let (kept, children) = tags.split_at(survivors.len().min(tags.len()));
    let mut parents: Vec<u32> =
        children.chunks(2).filter(|c| c == &[c[0]; 2] && breeds(&c[0])).map(|c| c[0]).collect();
    parents.sort_unstable();
    parents.dedup();

    let dead_of = |wanted| (0..count).filter(|agent| cause(*agent) == wanted).count() as u64;
    let (births, refused_births) = (born as u64, (2 * litters - born) as u64);
    let ledger = Ledger {
        births,
        refused_births,
        deaths: [dead_of(1), dead_of(2), 0, 0, 0, 0, 0],
        ..Ledger::default()
    };
    Ok(differences(kept, &survivors)
        + (children.len().abs_diff(born) + parents.len().abs_diff(born / 2)) as u64
        + u64::from(memory.read_one::<Ledger>(&agents.ledger())? != ledger)
        + u64::from(memory.read_one::<Roster>(&agents.roster())?.next_id != first_id + births))
}

pub fn random_numbers_kernel(count: u32) -> (Kernel, Buffer) {
    let numbers = Buffer::scratch("numbers", 16 * u64::from(count));
    let trial = Buffer::uniform("trial", "Trial", &json!({ "count": count }));
    let scope = clock::scope().with("trial", trial).with("numbers", numbers.clone());
    (scope.kernel("measure/draw_numbers", Extent::Items(count)), numbers)
}

/// The streams must be the CPU's, the shuffle a permutation, and the claim keys unique.
pub fn random_numbers(gpu: &Gpu, count: u32) -> Result<u64> {
    let (kernel, numbers) = random_numbers_kernel(count);
    let memory = memory_for(gpu, std::slice::from_ref(&kernel), None)?;
    memory.run([&kernel])?;
    let clock: Clock = memory.read_one(&clock::buffer())?;
    let numbers: Vec<[u32; 4]> = memory.read(&numbers, count as usize)?;
    let is_wrong = |(item, [first, second, _, key]): &(usize, &[u32; 4])| {
        let mut random = Random::new(clock, 1 << 32 | *item as u64, 1);
        [*first, *second, *key] != [random.bits(), random.bits(), claim_key(clock, *item)]
    };
    let [mut places, mut keys] =
        [2, 3].map(|part| numbers.iter().map(|row| row[part]).collect::<Vec<_>>());
    places.sort_unstable();
    keys.sort_unstable();
    Ok(numbers.iter().enumerate().filter(is_wrong).count() as u64
        + differences(&places, &(0..count).collect::<Vec<_>>())
        + keys.windows(2).filter(|pair| pair[0] == pair[1]).count() as u64)
}

/// One unbroken run, against one that stops for a census and goes through a snapshot.
pub fn replay(gpu: &Gpu, scenario: &Scenario, steps: u64) -> Result<u64> {
    let mut unbroken = Simulation::new(gpu, scenario)?;
    let mut broken = Simulation::new(gpu, &unbroken.scenario)?;
    unbroken.step(steps)?;
    broken.step(steps / 3)?;
    broken.census()?;
    let mut broken = Simulation::restore(gpu, &broken.snapshot()?)?;
    broken.step(steps - steps / 3)?;
    Ok(u64::from(unbroken.state_hash()? != broken.state_hash()?)
        + u64::from(unbroken.census()? != broken.census()?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::gpu;

    fn ragged_counts() -> [u32; 12] {
        let width = gpu().launch.workgroup_size;
        [0, 1, width - 1, width, width + 1, 255, 257, 4095, 4096, 4097, width * width + 1, 65_537]
    }

    #[test]
    fn the_scan_is_right_at_ragged_sizes() {
        // The last has more tiles than a workgroup has threads.
        for length in ragged_counts().into_iter().chain([257 * 4096 + 1]) {
            assert_eq!(scan(gpu(), length).unwrap(), 0, "{length}");
        }
    }

    #[test]
    fn compaction_is_right_with_room_and_at_capacity() {
        for count in ragged_counts() {
            for capacity in [count, count + count / 10, 3 * count] {
                assert_eq!(compaction(gpu(), count, capacity).unwrap(), 0, "{count} of {capacity}");
            }
        }
        assert_eq!(compaction(gpu(), 257 * 4096 + 1, 258 * 4096).unwrap(), 0);
    }

    #[test]
    fn random_numbers_match_the_cpu() {
        for count in ragged_counts() {
            assert_eq!(random_numbers(gpu(), count).unwrap(), 0, "{count}");
        }
    }
}
