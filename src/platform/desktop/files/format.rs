//! Refuses an output whose name promises a format that it will not hold.

use std::path::Path;

use super::paths::is_stream;
use crate::error::{Error, Result};

/// Endings by which programs choose a reader. Any other, such as `.txt` or `.out`, promises nothing.
const TELLING_ENDINGS: &str = "\
    csv tsv tab psv json jsonl ndjson geojson xml yaml yml toml wgsl teem \
    parquet parq pq arrow arrows feather ipc orc avro msgpack cbor bson pb lance \
    xls xlsx xlsm xlsb ods numbers db sqlite sqlite3 duckdb sql dbf \
    h5 hdf hdf5 h5ad h5md nc cdf zarr fits root npy npz pkl pickle pt safetensors mat jld jld2 \
    rds rda rdata fst qs dta sav sas7bdat arff \
    xyz vtk vtu vtp ply pdb gsd obj stl gltf glb shp gpkg \
    nwk newick tre tree nhx nex nexus nxs nexml phyloxml trees dot gv gml graphml gexf \
    png apng jpg jpeg jxl gif bmp tif tiff webp avif heic exr hdr ppm pgm pnm tga qoi ico \
    svg pdf eps ps html htm md tex rtf doc docx ppt pptx ipynb \
    mp4 m4v mov mkv webm avi mpg mpeg wmv flv ogv \
    gz gzip bgz bz2 xz lzma zst zstd lz4 br zip 7z tar tgz rar";

/// What an output holds.
#[derive(Clone, Copy)]
pub struct Format {
    name: &'static str,
    endings: &'static [&'static str],
}

impl Format {
    pub const CSV: Self = Self { name: "CSV", endings: &["csv"] };
    pub const TABLE: Self =
        Self { name: "CSV, Parquet or .npy", endings: Self::LATTICE.endings.split_at(5).0 };
    pub const LATTICE: Self = Self {
        name: "CSV, Parquet, .npy or PNG",
        endings: &["csv", "parquet", "parq", "pq", "npy", "png"],
    };
    pub const JSON: Self = Self { name: "JSON", endings: &["json"] };
    pub const HTML: Self = Self { name: "HTML", endings: &["html", "htm"] };
    pub const PNG: Self = Self { name: "PNG", endings: &["png"] };
    pub const SNAPSHOT: Self = Self { name: "a snapshot", endings: &["teem"] };
    pub const TREE: Self =
        Self { name: "CSV or Newick", endings: &["csv", "nwk", "newick", "tre", "tree"] };
    pub const NEWICK_ENDINGS: &[&str] = Self::TREE.endings.split_at(1).1;

    pub fn check(self, path: &Path) -> Result<()> {
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_telling = TELLING_ENDINGS.split(' ').any(|known| known == ending);
        if !is_telling || self.endings.contains(&&*ending) || is_stream(path) {
            return Ok(());
        }
        Err(Error::input(format!(
            "cannot write {}: teem writes this output as {}, and not as .{ending}; name it {}",
            path.display(),
            self.name,
            path.with_extension(self.endings[0]).display()
        )))
    }
}
