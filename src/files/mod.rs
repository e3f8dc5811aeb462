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
pub use paths::{destination, folder_of, is_same_file, is_stdout};
pub use reading::{length, open};
pub use stdout::Stdout;
pub use writing::{make_folder, partial_file, write_whole};
