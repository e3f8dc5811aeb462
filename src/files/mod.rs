//! The user's files, whatever they hold.

mod reading;
mod writing;

#[cfg(test)]
pub use reading::decode;
pub use reading::read_text;
pub use writing::{check_outputs, make_folder, partial_file, write_whole};
