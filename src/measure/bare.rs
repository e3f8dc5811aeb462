//! Kernels that run outside any world.

use crate::engine::census::Survey;
use crate::engine::{Population, clock, neighbours};
use crate::error::Result;
use crate::gpu::{Buffer, Kernel, Launch};

/// What `kernels` bind, and what a runner of `population` needs besides.
pub fn buffers(kernels: &[Kernel], population: Option<&Population>) -> Result<Vec<Buffer>> {
    let mut buffers = vec![clock::buffer(), neighbours::slice(0, 1)];
    buffers.extend(population.into_iter().flat_map(Population::lasting_buffers));
    let survey = population.map_or(Vec::new(), |population| Survey(population).kernels());
    for kernel in kernels.iter().flat_map(Kernel::variants).chain(&survey) {
        buffers.extend(kernel.shader(Launch::default())?.buffers());
    }
    Ok(Buffer::merged(buffers))
}
