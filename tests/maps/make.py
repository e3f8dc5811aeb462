"""Writes the maps in this folder, as the usual tools save them. It needs Pillow, NumPy and rasterio.

All hold `LEVELS`, or say in their names what they have made of it.
"""

from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from numpy.typing import NDArray
from PIL import Image
from rasterio.transform import Affine

FOLDER = Path(__file__).parent
Y, X = np.mgrid[:18, :20]
LEVELS = ((X + 3 * Y + X * Y) % 16).astype(np.uint8)
HOLE = (X == 2) & (Y == 1)
NORTH_UP = Affine(30, 0, 500_000, 0, -30, 4_000_000)
PHOTOMETRIC, WHITE_IS_ZERO = 262, 0
PALETTE = [(16 * level, 255 - 16 * level, 40) for level in range(16)]


def picture(name: str, pixels: NDArray[Any], **options: Any) -> None:
    Image.fromarray(pixels).save(FOLDER / name, **options)


def grid(name: str, values: NDArray[Any], **options: Any) -> None:
    usual = {"driver": "GTiff", "transform": NORTH_UP, "count": 1, "dtype": values.dtype}
    with rasterio.open(FOLDER / name, "w", width=20, height=18, **(usual | options)) as file:
        file.write(values, 1)
        if "palette" in name:
            file.write_colormap(1, dict(enumerate(PALETTE)))
        if "mask" in name:
            file.write_mask(~HOLE)


def pictures() -> None:
    grey, alpha = 17 * LEVELS, np.where(HOLE, 0, 255).astype(np.uint8)
    picture("shades-8.png", grey)
    picture("shades-16.png", 4369 * LEVELS.astype(np.uint16))
    picture("shades-rgb.png", np.dstack([grey] * 3))
    picture("shades-alpha-hole.png", np.dstack([grey, alpha]))
    picture("shades-rgba-hole.png", np.dstack([grey] * 3 + [alpha]))
    picture("levels-8.png", LEVELS)
    picture("levels-16-hole.png", np.where(HOLE, 999, LEVELS.astype(np.uint16)), transparency=999)
    picture("colours.png", np.array(PALETTE, np.uint8)[LEVELS])
    picture("plan-1.png", LEVELS < 8)
    picture("plan-mask.png", (LEVELS >= 8).astype(np.uint8))
    ink = np.where(LEVELS >= 8, 255, 0).astype(np.uint8)
    picture("plan-ink.png", np.dstack([0 * ink] * 3 + [ink]))
    paletted = Image.fromarray(LEVELS)
    paletted.putpalette([part for colour in PALETTE for part in colour])
    paletted.save(FOLDER / "levels-palette.png", bits=4)


def grids() -> None:
    floats = LEVELS.astype(np.float32)
    tiles = {"tiled": True, "blockxsize": 16, "blockysize": 16}
    picture("levels-pillow.tif", LEVELS, compression="packbits")
    grid("levels-lzw.tif", LEVELS.astype(np.uint16), compress="lzw", predictor=2, **tiles)
    grid("levels-deflate.tif", floats, compress="deflate", predictor=3, **tiles)
    grid(
        "levels-big.tif", floats.astype(float), compress="deflate", bigtiff="yes", endianness="big"
    )
    grid("levels-palette.tif", LEVELS, nbits=4, photometric="palette")
    grid("levels-south-up.tif", LEVELS[::-1], transform=Affine(30, 0, 0, 0, 30, 100))
    grid("levels-mask-hole.tif", LEVELS)
    lowest = np.finfo(np.float32).min
    grid("levels-lowest-hole.tif", np.where(HOLE, lowest, floats), nodata=lowest, compress="lzw")
    signed = np.where(HOLE, -9999, LEVELS.astype(np.int16))
    grid("levels-signed-hole.tif", signed, nodata=-9999)
    grid("levels-hole.asc", signed, nodata=-9999, driver="AAIGrid")
    grid("plan-gis.tif", (LEVELS >= 8).astype(np.uint8), nbits=1)
    picture("plan-scan.tif", LEVELS < 8, tiffinfo={PHOTOMETRIC: WHITE_IS_ZERO})
    picture("unsure-plan.tif", LEVELS < 8)
    grid("unsure-grey-4.png", LEVELS, driver="PNG", nbits=4, transform=None)
    grid("refused-rotated.tif", LEVELS, transform=NORTH_UP * Affine.rotation(30))
    picture("refused-rgb.tif", np.dstack([LEVELS] * 3), compression="tiff_lzw")


def arrays() -> None:
    np.save(FOLDER / "levels-u1.npy", LEVELS[None])
    np.save(FOLDER / "levels-fortran.npy", np.asfortranarray(LEVELS.astype(">i2")))
    np.save(FOLDER / "levels-half-hole.npy", np.where(HOLE, np.nan, LEVELS).astype(np.float16))
    records = np.rec.fromarrays([HOLE, LEVELS], [("wall", "?"), ("level", "u1")])
    np.save(FOLDER / "levels-records.npy", records)
    np.save(FOLDER / "plan-bool.npy", LEVELS >= 8)


if __name__ == "__main__":
    pictures()
    grids()
    arrays()
