//! The calls that write a path. Whatever was there stays until the new file is complete.

use std::path::Path;

use crate::error::Result;
use crate::files::{self, write_whole};
use crate::measure::html::Page;
use crate::render::Image;
use crate::scenario::Scenario;
use crate::simulation::{PlayedRun, Snapshot};

impl Snapshot {
    /// Writes a file. Whatever was at `path` stays until the new file is complete.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_whole(path.as_ref(), |out| self.write(out))
    }
}

impl Image {
    /// Writes a PNG file.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<()> {
        write_whole(path.as_ref(), |out| self.write_png(out))
    }
}

impl Page {
    pub fn save(&self, path: &Path) -> Result<()> {
        write_whole(path, |out| out.write_all(self.text().as_bytes()))
    }
}

impl Scenario {
    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        let whole = files::absolute(path);
        let text = self.seen_from(whole.parent().unwrap_or(path)).to_file_text()?;
        write_whole(path, |out| out.write_all(text.as_bytes()))
    }

    /// With its paths as a file in `folder` must have them.
    pub(crate) fn seen_from(&self, folder: &Path) -> Self {
        let from_folder = |path: &Path| {
            let whole = files::real_path(path).unwrap_or_else(|| path.to_owned());
            let within =
                files::real_path(folder).and_then(|folder| whole.strip_prefix(folder).ok());
            within.unwrap_or(&whole).to_owned()
        };
        let world_path = self.world_path.as_deref().and_then(files::real_path);
        let world_path = world_path.as_deref().map(from_folder);
        let start_from = self.start_from.as_deref().map(from_folder);
        let start_links = self.start_links.as_deref().map(from_folder);
        let moved =
            self.with_paths(|path| from_folder(Path::new(path))).with_map_paths(from_folder);
        Self { world_path, start_from, start_links, ..moved }
    }
}

impl PlayedRun {
    /// Writes the scenario, and beside it the snapshot or the tables that the run began from.
    pub fn save(&self, path: &Path) -> Result<()> {
        let beside = |role: &str, ending: &str| {
            // Another scenario may start from a file of the usual name.
            let named = |copy| match copy {
                1 => path.with_extension(format!("{role}.{ending}")),
                _ => path.with_extension(format!("{role}-{copy}.{ending}")),
            };
            (1..u32::MAX).map(named).find(|path| !files::exists(path))
        };
        let start = self.start_ending().and_then(|ending| beside("start", ending));
        start.iter().try_for_each(|start| write_whole(start, |out| self.write_start(out)))?;
        let links = self.start_links().and_then(|_| beside("links", "csv"));
        if let Some((links, text)) = links.as_ref().zip(self.start_links()) {
            write_whole(links, |out| out.write_all(text.as_bytes()))?;
        }
        self.scenario(start, links).save(path)
    }
}
