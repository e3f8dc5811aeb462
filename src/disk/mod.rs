//! Joins the core, which takes and gives bytes, to the file system.

mod folder;
mod loading;
mod logs;
mod saving;
mod table_file;
mod tuning;
mod video;

pub use folder::sweep_folder;
pub use table_file::TableFile;
pub use video::Video;
