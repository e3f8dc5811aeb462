//! The user's files, whatever they hold.

mod claims;
mod format;
mod lock;
mod log;
mod numbering;
mod paths;
mod reading;
mod stdout;
mod writing;

pub use claims::{Claims, check_outputs};
pub use format::Format;
pub use log::Log;
pub use numbering::{is_numbered, numbered};
pub use paths::{
    absolute, describe_folder, destination, exists, folder_of, is_folder, is_same_file, is_stdout,
    real_path,
};
pub use reading::{fetch, length, list, open};
pub use std::io::stdin;
pub use stdout::Stdout;
pub use writing::{
    create_folder, make_folder, partial_file, remove, set_aside, settle, write_first, write_whole,
};

/// On a disk, autosaves go only by their age and number.
pub const MAX_AUTOSAVED_BYTES: Option<u64> = None;
