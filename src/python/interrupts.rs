//! Ctrl-C during long work.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use pyo3::prelude::*;

use crate::error::Result;
use crate::lab::Watch;

/// Between two looks for Ctrl-C, each of which waits for the interpreter.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Runs `work`, whose watch tells it to stop once a signal's handler has raised.
pub fn until_interrupted<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(Watch<'_>) -> Result<T> + Send,
) -> PyResult<T> {
    let (mut raised, mut last_look) = (Ok(()), Instant::now());
    let mut watch = |_| {
        if raised.is_ok() && last_look.elapsed() > SIGNAL_INTERVAL {
            (raised, last_look) = (Python::attach(|py| py.check_signals()), Instant::now());
        }
        if raised.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let worked = py.detach(|| work(&mut watch));
    raised.and(worked.map_err(PyErr::from))
}
