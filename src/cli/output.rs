//! The terminal: results on stdout, and everything else on stderr.

use std::fmt::Display;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

pub use super::interrupts::{catch_interrupts, interrupted};
use crate::cancel::stop_if;
use crate::error::{Error, Result};
use crate::files::{Claims, Stdout};

/// Prints a result.
pub fn print(text: impl Display) -> Result<()> {
    writeln!(Stdout, "{text}").map_err(Error::file(Path::new("stdout")))
}

/// Prints a result for people, which gives way to stderr when a file goes to stdout.
pub fn print_summary(claims: &Claims, text: impl Display) -> Result<()> {
    if !claims.takes_stdout() {
        return print(text);
    }
    note(text);
    Ok(())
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

pub fn warn(warnings: impl IntoIterator<Item: Display>) {
    warnings.into_iter().for_each(|warning| note(format_args!("warning: {warning}")));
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
    stop_if(interrupted())
}
