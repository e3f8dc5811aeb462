//! What only the commands and the library write, and so no page.

mod resuming;
mod table_file;
mod tables;
mod tuning;

pub use resuming::sweep_folder;
pub use table_file::TableFile;
