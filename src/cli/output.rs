//! The terminal: results on stdout, everything else on stderr, and Ctrl-C.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use crate::error::{Error, Result};

/// Prints a result. A reader that has gone, such as `head`, is no error.
pub fn print(text: impl Display) -> Result<()> {
    match writeln!(std::io::stdout().lock(), "{text}") {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::file(Path::new("stdout"))(cause))
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &Value) -> Result<()> {
    print(format_args!("{value:#}"))
}

/// A command's results, with what every such document says: the version, and whether Ctrl-C cut
/// them short.
pub fn stamped(results: Value) -> Value {
    let mut document =
        json!({ "version": env!("CARGO_PKG_VERSION"), "interrupted": interrupted() });
    if let (Value::Object(document), Value::Object(results)) = (&mut document, results) {
        document.extend(results);
    }
    document
}

pub fn print_results(results: Value) -> Result<()> {
    print_json(&stamped(results))
}

/// Prints progress or a warning. There is nowhere to report that this failed.
pub fn note(text: impl Display) {
    writeln!(std::io::stderr().lock(), "{text}").ok();
}

/// A bar on stderr, which is hidden unless that is a terminal.
pub fn progress_bar(length: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len}  {msg}  {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length).with_style(style).with_finish(indicatif::ProgressFinish::AndClear)
}

/// Moves a bar on, and asks the work to stop after Ctrl-C.
pub fn advance(bar: &ProgressBar, steps: u64) -> ControlFlow<()> {
    bar.inc(steps);
    flow()
}

/// Asks the work to stop after Ctrl-C.
pub fn flow() -> ControlFlow<()> {
    if interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on the first Ctrl-C only sets [`interrupted`], and the second ends the process.
pub fn catch_interrupts() {
    let handler = || {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
        note("\ninterrupted: finishing the work in hand; a second Ctrl-C ends teem at once");
    };
    if let Err(error) = ctrlc::set_handler(handler) {
        note(format_args!("warning: Ctrl-C will end teem at once: {error}"));
    }
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
