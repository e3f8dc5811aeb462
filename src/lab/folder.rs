//! Where an experiment or a sweep keeps its files.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use crate::error::Result;
use crate::table::make_distinct;

/// Writes the contents of one file.
pub type Fill<'a> = &'a mut dyn FnMut(&mut dyn Write) -> io::Result<()>;

/// Files by names such as `runs/01.batch`. A reader never sees one that is half written.
pub trait Folder: Send + Sync {
    /// What messages call it.
    fn name(&self) -> &Path;

    fn read(&self, name: &str) -> Result<Vec<u8>>;

    /// Fails unless the file has all these bytes.
    fn read_part(&self, name: &str, bytes: Range<u64>) -> Result<Vec<u8>>;

    /// The name and the length of each file in a subfolder, in any order.
    fn list(&self, subfolder: &str) -> Result<Vec<(String, u64)>>;

    fn write(&self, name: &str, fill: Fill<'_>) -> Result<()>;

    /// Does nothing if the file is there. Of writers that come together, exactly one succeeds.
    fn write_first(&self, name: &str, text: &str) -> Result<()>;

    fn write_text(&self, name: &str, text: &str) -> Result<()> {
        self.write(name, &mut |out| out.write_all(text.as_bytes()))
    }
}

/// The first row is the header.
pub fn write_csv(
    folder: &dyn Folder,
    name: &str,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Result<()> {
    let mut rows = rows.into_iter();
    let mut header = rows.next();
    make_distinct(header.iter_mut().flatten());
    let mut rows = header.into_iter().chain(rows);
    folder.write(name, &mut |out| {
        let mut writer = csv::Writer::from_writer(out);
        rows.try_for_each(|row| writer.write_record(row))?;
        writer.flush()
    })
}
