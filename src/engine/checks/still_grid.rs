//! Arrivals and removals in a still grid, against a stable sort on the CPU.

use glam::Vec3;

use crate::engine::bare::{differences, memory_for};
use crate::engine::hash::mix_bits;
use crate::engine::{Column, Population, Space, StillGrid};
use crate::error::Result;
use crate::gpu::{Array, Bindings, Gpu, Kernel};

/// Cells along each side.
const SIDE: u32 = 70;

pub(super) struct Plan {
    grid: StillGrid,
    founding: Vec<Kernel>,
    step: Vec<Kernel>,
    per_step: u32,
    winners: Array<u32>,
}

impl Plan {
    pub fn new(count: u32) -> Self {
        let side = SIDE as f32;
        let column = Column::new("stones", "Stone").position(&[0.0..=side, 0.0..=side]);
        let columns = vec![column.count("serial").count("luck")];
        let stones = Population::sorted("stones", count, count + count / 8, columns);
        let space = Space { origin: Vec3::ZERO, size: Vec3::new(side, side, 0.0), wrapped: false };
        let per_step = (count / 4).min(2000);
        let grid = StillGrid::new(&stones, space, Vec3::ONE, 60.0 * f64::from(per_step));
        let bindings = stones.bindings().and(grid.bindings());
        let removal = bindings.kernel("engine/checks/still_removals", stones.each_live());
        let winners = Array::zeroed("winners", 1);
        let counting = Bindings::default().with("winners", &winners);
        Self {
            founding: [
                stones.founding("engine/checks/still_stones", &bindings),
                grid.indexing.clone(),
            ]
            .concat(),
            step: [
                grid.spawn(&stones, "engine/checks/still_stones", &bindings).into(),
                grid.merging.clone(),
                vec![removal, grid.tally("engine/checks/still_winners", &counting)],
            ]
            .concat(),
            per_step,
            winners,
            grid,
        }
    }

    pub fn kernels(&self) -> Vec<Kernel> {
        [&self.founding[..], &self.step, &self.grid.packing].concat()
    }
}

/// The twin of that in `engine/checks/still_stones.wgsl`. Half of all fall in one cell.
fn cell_of(serial: u32) -> u32 {
    if serial.is_multiple_of(2) { 1234 } else { mix_bits(serial) % (SIDE * SIDE) }
}

pub async fn still_grid(gpu: &Gpu, count: u32) -> Result<u64> {
    let plan = Plan::new(count);
    let stones = &plan.grid.grid.population;
    let memory = memory_for(gpu, &plan.kernels(), Some(stones))?;
    stones.write_counts(&memory, stones.founding_counts())?;
    memory.run(&plan.founding)?;
    let (mut expected, mut next): (Vec<u32>, _) = ((0..count).collect(), count);
    // The clock starts at step 1.
    for step in 2..7 {
        memory.run(&plan.step)?;
        let arrivals = plan.per_step.min(stones.capacity - expected.len() as u32);
        expected.extend(next..next + arrivals);
        next += arrivals;
        expected.retain(|serial| !mix_bits(mix_bits(!serial).wrapping_add(step)).is_multiple_of(9));
    }
    expected.sort_by_key(|serial| cell_of(*serial));
    memory.run(&plan.grid.packing)?;
    memory.check_canaries().await?;
    let found: Vec<u32> =
        stones.read_columns(&memory).await?[0].chunks(4).map(|stone| stone[2]).collect();
    let before = |cell| expected.partition_point(|serial| cell_of(*serial) < cell) as u32;
    let starts: Vec<u32> = (0..=SIDE * SIDE).map(before).collect();
    let deaths = memory.read_one(&stones.totals).await?.deaths[0];
    let counted = [deaths, memory.read_one(&plan.winners).await?.into()];
    Ok(differences(&found, &expected)
        + differences(&memory.read(&plan.grid.grid.starts, starts.len()).await?, &starts)
        + differences(&counted, &[u64::from(next) - expected.len() as u64; 2]))
}
