//! Founds a large world over many submits, so that a window's frames get in between them.

use std::sync::LazyLock;

use encase::ShaderType;

use crate::error::Result;
use crate::gpu::{Bindings, DispatchSize, Kernel, Memory, Uniform};

/// The uniform of `engine/part.wgsl`.
#[derive(Debug, ShaderType)]
struct Part {
    first_group: u32,
}

static PART: LazyLock<Uniform<Part>> =
    LazyLock::new(|| Uniform::common("founding part", &Part { first_group: 0 }));

/// For a kernel that takes its workgroup's id from `among_all_parts`.
pub fn in_parts(bindings: &Bindings) -> Bindings {
    bindings.clone().import("engine/part").with("part", &PART)
}

/// Runs `kernels`. Those that are [`in_parts`] take about `most_items` in a submit.
pub async fn run(memory: &Memory, kernels: &[Kernel], most_items: u32) -> Result<()> {
    let config = memory.gpu().config;
    // A kernel's workgroups, and how many make a part, unless it runs whole.
    let split = |kernel: &Kernel| {
        let (groups, items) = match kernel.size {
            DispatchSize::Items(items) => (items.div_ceil(config.workgroup_size), items),
            DispatchSize::Groups { groups, items } => (groups, items),
            DispatchSize::Indirect(..) => return None,
        };
        let can_split = kernel.program.offered().any(|buffer| buffer.label == PART.label);
        (can_split && items > most_items)
            .then(|| (groups, (groups / items.div_ceil(most_items)).clamp(1, config.fold_width)))
    };
    for run in kernels.chunk_by(|a, b| split(a).or(split(b)).is_none()) {
        let Some((groups, per_part)) = split(&run[0]) else {
            memory.run(run)?;
            continue;
        };
        for first_group in (0..groups).step_by(per_part as usize) {
            let groups = per_part.min(groups - first_group);
            let size = DispatchSize::Groups { groups, items: most_items };
            memory.update(&PART.holding(&Part { first_group }))?;
            memory.run([&Kernel { size, ..run[0].clone() }])?;
            memory.flush().await?;
        }
        memory.update(&PART)?;
    }
    Ok(())
}
