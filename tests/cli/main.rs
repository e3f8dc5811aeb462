//! The `teem` binary, as a user or a script runs it.

mod ancestry;
mod bad_input;
mod data;
mod events;
#[cfg(unix)]
mod faults;
mod instruments;
mod lab;
mod links;
mod maps;
mod outputs;
mod resume;
mod run;
mod video;
mod warnings;
#[cfg(all(target_os = "linux", feature = "window"))]
mod window;
mod world_files;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

/// An empty folder to run commands in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// The cells of one column of a CSV file.
    fn column(&self, file: &str, name: &str) -> Vec<f64> {
        let mut reader = csv::Reader::from_path(self.path(file)).unwrap();
        let index = reader.headers().unwrap().iter().position(|h| h == name).expect(name);
        reader.records().map(|row| row.unwrap()[index].parse().unwrap()).collect()
    }

    fn command(&self, arguments: &str) -> Command {
        command_in(self.0.path(), arguments)
    }

    fn output(&self, arguments: &str) -> String {
        stdout(&mut self.command(arguments))
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, words: &[&str]) {
        fails(&mut self.command(arguments), 2, words);
    }
}

/// It reads and writes no settings outside the folder.
fn command_in(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_teem"));
    command.args(arguments.split_whitespace()).current_dir(folder);
    for variable in ["TEEM_ENDPOINT", "TEEM_MODEL", "TEEM_API", "TEEM_API_KEY"] {
        command.env_remove(variable);
    }
    command.env("XDG_CONFIG_HOME", folder.join("config"));
    command.env("XDG_DATA_HOME", folder.join("config"));
    if cfg!(target_os = "macos") {
        command.env("HOME", folder.join("config"));
    }
    #[cfg(unix)]
    heed_hangups(&mut command);
    command
}

/// Under `nohup`, teem would rightly ignore the SIGHUP that a test ends it with.
#[cfg(unix)]
fn heed_hangups(command: &mut Command) {
    use std::os::unix::process::CommandExt;

    use nix::sys::signal::{SigHandler, Signal, signal};

    // SAFETY: `signal` may be called after a fork, and the default disposition runs no code.
    unsafe { command.pre_exec(|| Ok(signal(Signal::SIGHUP, SigHandler::SigDfl).map(drop)?)) };
}

fn stdout(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

#[track_caller]
fn fails(command: &mut Command, code: i32, words: &[&str]) {
    let Output { status, stderr, .. } = command.output().unwrap();
    let message = String::from_utf8_lossy(&stderr);
    assert_eq!(status.code(), Some(code), "{command:?}: {message}");
    assert!(words.iter().all(|word| message.contains(word)), "{command:?}: {message}");
}

/// Asserts that each of these JSON pointers leads to a value.
#[track_caller]
fn assert_has(document: &Value, pointers: &str) {
    for pointer in pointers.split_whitespace() {
        let found = document.pointer(&format!("/{pointer}"));
        assert!(found.is_some_and(|value| !value.is_null()), "no {pointer} in {document:#}");
    }
}
