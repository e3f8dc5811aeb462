//! Kernels that run outside any world.

use encase::ShaderType;

use crate::engine::Population;
use crate::engine::census::CensusPass;
use crate::engine::clock::{self, CLOCK};
use crate::engine::neighbours::SLICE;
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Kernel, KernelConfig, Shader, Uniform};

/// What `kernels` bind, and what a runner of `population` needs besides.
pub fn buffers(kernels: &[Kernel], population: Option<&Population>) -> Result<Vec<Buffer>> {
    let mut buffers = vec![(**CLOCK).clone(), (**SLICE).clone()];
    buffers.extend(population.into_iter().flat_map(Population::lasting_buffers));
    let census = population.map_or(Vec::new(), |population| CensusPass(population).kernels());
    for program in kernels.iter().chain(&census).flat_map(Kernel::programs) {
        buffers.extend(Shader::assemble(program, KernelConfig::default())?.buffers());
    }
    Ok(Buffer::merged(buffers))
}

/// The uniform of `measure/trial.wgsl`.
#[derive(Debug, ShaderType)]
struct Trial {
    count: u32,
}

/// The clock, and a count of items.
pub fn trial(count: u32) -> Bindings {
    clock::bindings().with("trial", &Uniform::constant("trial", &Trial { count }))
}
