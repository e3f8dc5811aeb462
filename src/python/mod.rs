//! The module `teem._native`. The package in `python/teem` gives it its types and its words.

mod arrays;
mod ensemble;
mod gpu;
mod interrupts;
mod maps;
mod simulation;
mod sources;
mod sweep;

use std::ffi::OsString;

use pyo3::prelude::*;

use crate::error::Error;

pyo3::import_exception!(teem, InputError);
pyo3::import_exception!(teem, GpuError);
pyo3::import_exception!(teem, FileError);

mod base {
    pyo3::import_exception!(teem, Error);
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        match error {
            Error::Input(_) => InputError::new_err(message),
            Error::Gpu(_) => GpuError::new_err(message),
            Error::File { .. } => FileError::new_err(message),
            Error::Failed(_) => base::Error::new_err(message),
        }
    }
}

#[pyfunction]
fn command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::execute(arguments))
}

#[pyfunction]
fn presets() -> Vec<&'static str> {
    crate::Scenario::preset_names().collect()
}

#[pymodule(name = "_native")]
fn native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<simulation::Handle>()?;
    module.add_class::<ensemble::EnsembleHandle>()?;
    module.add_function(wrap_pyfunction!(sweep::sweep, module)?)?;
    module.add_function(wrap_pyfunction!(command_line, module)?)?;
    module.add_function(wrap_pyfunction!(presets, module)?)
}
