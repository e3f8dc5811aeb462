//! The `teem` command.

fn main() -> std::process::ExitCode {
    teem::command_line()
}
