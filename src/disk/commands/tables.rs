//! The calls that write a table in the format that its name asks for.

use std::path::Path;

use crate::error::Result;
use crate::export::Kind;
use crate::files::{Format, write_whole};
use crate::measure::lineage::{write_newick, write_standard};
use crate::platform::Wait;
use crate::simulation::{Agents, Simulation, check_picture};

impl Agents {
    /// Writes a file as `teem run --agents` does, or `--links` or `--lattices` if these are links
    /// or cells. The name's ending chooses `.parquet`, `.npy` or, for one flat lattice, `.png`.
    /// Otherwise it is CSV.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, kind) = (path.as_ref(), Kind::of(path.as_ref()));
        Format::LATTICE.check(path)?;
        if kind == Kind::Png {
            check_picture(self.layout()).map_err(|error| error.at(path.display()))?;
        }
        write_whole(path, |out| self.write(kind, out))
    }

    /// Writes a file with a header and a row per agent. Floats read back exactly.
    pub fn save_csv(&self, path: impl AsRef<Path>) -> Result<()> {
        write_whole(path.as_ref(), |out| self.write_csv(out))
    }
}

impl Simulation {
    /// Writes the tree of [`Self::lineage`] as `teem run --lineage` does: as Newick if the name ends
    /// in `.nwk`, and else in the ALife Data Standard.
    pub fn save_lineage(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let (tree, species) = self.tree_and_species().wait()?;
        let ending = path.as_ref().extension().unwrap_or_default();
        let is_newick = Format::NEWICK_ENDINGS.iter().any(|end| ending.eq_ignore_ascii_case(end));
        write_whole(path.as_ref(), |out| match is_newick {
            true => write_newick(&tree, out),
            false => write_standard(&tree, &species, out),
        })
    }
}
