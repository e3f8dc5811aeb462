//! Stocks that agents sample, deposit into and take from, against the same on the CPU.

use glam::{IVec3, UVec3, Vec3};

use crate::engine::Stock;
use crate::engine::bare::{memory_for, trial};
use crate::engine::hash::mix_bits;
use crate::engine::lattice::{LatticeOptions, Stocks};
use crate::engine::lattice_spans::Spans;
use crate::engine::{Column, Space};
use crate::error::Result;
use crate::gpu::{Array, DispatchSize, Gpu, Kernel};

const GRASS: Stock = Stock {
    diffusion: 0.375,
    decay: 0.0625,
    regrowth: 0.25,
    full: 2.0,
    has_dynamics: true,
    takes_deposits: true,
    takes_demands: true,
    outside: 0,
    is_booked_in_turns: false,
};

pub(super) struct Plan {
    stocks: Stocks,
    size: IVec3,
    is_wrapped: bool,
    /// For each agent: where it is, and the amount that it deposits and demands.
    wishes: Array<[f32; 4]>,
    /// What it sampled and what it got.
    results: Array<[f32; 2]>,
    pub kernels: Vec<Kernel>,
}

impl Plan {
    /// A torus in 2D, and in 3D walls and several buffers. Cells are 2 units wide.
    pub fn new(dimensions: u8, count: u32) -> Self {
        let size = UVec3::new(13, 11, if dimensions == 3 { 3 } else { 1 });
        let extent = size.as_vec3() * Vec3::new(2.0, 2.0, 2.0 * f32::from(dimensions == 3));
        let space = Space { origin: Vec3::ZERO, size: extent, wrapped: dimensions == 2 };
        let column =
            Column::new("cells", "Cell").float("debt", -1e9..=0.0).float("grass", 0.0..=1e9);
        let debt = Stock { takes_deposits: true, ..Stock::default() };
        let spans =
            if dimensions == 3 { Spans { amounts: 2, changes: 2 } } else { Spans::default() };
        let options = LatticeOptions { spans, ..LatticeOptions::default() };
        let stocks = Stocks::new(&column.scalars, size, space, &[debt, GRASS], options);
        let (wishes, results) = (Array::scratch("wishes", count), Array::scratch("results", count));
        let bindings =
            trial(count).and(stocks.bindings()).with("wishes", &wishes).with("results", &results);
        let graze = |takes: bool| {
            let bindings = bindings.clone().constant("TAKES", takes);
            bindings.kernel("engine/checks/graze", DispatchSize::Items(count))
        };
        let update = stocks.rewrite("engine/checks/plain_cells", &bindings, true);
        let kernels = vec![graze(false), graze(true), update];
        Self { stocks, size: size.as_ivec3(), is_wrapped: space.wrapped, wishes, results, kernels }
    }

    fn index(&self, cell: IVec3) -> usize {
        let cell = if self.is_wrapped {
            cell.rem_euclid(self.size)
        } else {
            cell.clamp(IVec3::ZERO, self.size - 1)
        };
        (cell.x + self.size.x * (cell.y + self.size.y * cell.z)) as usize
    }

    /// A cell's grass after diffusion, decay and regrowth.
    fn spread(&self, booked: &[[f64; 2]], cell: usize) -> f64 {
        let axes = &IVec3::AXES[..if self.size.z > 1 { 3 } else { 2 }];
        let at = cell as i32;
        let at = IVec3::new(at, at / self.size.x, at / self.size.x / self.size.y) % self.size;
        let sides = axes.iter().flat_map(|axis| [at + axis, at - axis]);
        let around: f64 = sides.map(|side| booked[self.index(side)][1]).sum();
        let amount = (0.625 * booked[cell][1] + 0.375 * around / (2 * axes.len()) as f64) * 0.9375;
        amount.max((amount + 0.25).min(2.0))
    }
}

pub async fn lattice(gpu: &Gpu, dimensions: u8, count: u32) -> Result<u64> {
    let plan = Plan::new(dimensions, count);
    let cells = &plan.stocks.cells;
    let memory = memory_for(gpu, &plan.kernels, None)?;
    let mut amounts: Vec<[f32; 2]> =
        (0..cells.capacity).map(|cell| [0.0, (mix_bits(cell) >> 12) as f32 / 7e4]).collect();
    let stride = cells.columns[0].stride() as usize;
    for column in 0..cells.columns.len() {
        let own: Vec<_> =
            amounts.iter().flat_map(|cell| &cell[column..][..stride]).copied().collect();
        memory.write(cells.words(column), bytemuck::cast_slice(&own))?;
    }
    // Some stand outside. A few share a cell, and take its sums far past a float's digits.
    let wish = |agent: u32| match mix_bits(agent + 1).to_le_bytes().map(f32::from) {
        _ if agent % 1000 < 5 => [5.0, 5.0, 1.0, 30_000.0],
        [x, y, z, amount] => [x % 30.0 - 2.5, y % 26.0 - 2.5, z % 8.0 - 1.5, amount / 512.0],
    };
    let wishes: Vec<_> = (0..count).map(wish).collect();
    memory.write(&plan.wishes, &wishes)?;
    let cell_of = |wish: &[f32; 4]| plan.index((Vec3::from_slice(wish) / 2.0).floor().as_ivec3());
    let mut demanded = vec![0.0; amounts.len()];
    wishes.iter().for_each(|wish| demanded[cell_of(wish)] += f64::from(wish[3]));
    let is_close = |(a, b): (&f32, f64)| (f64::from(*a) - b).abs() < 1e-5 * b.abs().max(1.0);

    let mut wrong = 0;
    for _ in 0..3 {
        memory.run(&plan.kernels)?;
        let mut booked: Vec<_> = amounts.iter().map(|cell| cell.map(f64::from)).collect();
        for (wish, result) in wishes.iter().zip(memory.read(&plan.results, wishes.len()).await?) {
            let (cell, demand) = (cell_of(wish), f64::from(wish[3]));
            let grass = amounts[cell][1];
            let share = demand.min(demand * f64::from(grass) / demanded[cell].max(1e-9));
            wrong += u64::from(result[0] != grass || !is_close((&result[1], share)));
            booked[cell][0] -= f64::from(wish[3]);
            booked[cell][1] += 0.5 * f64::from(wish[3]) - share;
        }
        for column in 0..cells.columns.len() {
            let words = memory.read(cells.words(column), stride * amounts.len()).await?;
            for (cell, own) in amounts.iter_mut().zip(words.chunks(stride)) {
                cell[column..][..stride].copy_from_slice(bytemuck::cast_slice(own));
            }
        }
        for (cell, found) in amounts.iter().enumerate() {
            let expected = [booked[cell][0], plan.spread(&booked, cell)];
            wrong += u64::from(!found.iter().zip(expected).all(is_close));
        }
    }
    memory.check_canaries().await.map(|()| wrong)
}
