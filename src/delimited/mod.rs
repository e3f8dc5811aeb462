//! Tables in text, as programs write them and people save them.

pub mod number;
pub mod table;
