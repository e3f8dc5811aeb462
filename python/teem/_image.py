"""A picture of a world."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ._errors import FileError


class Image:
    """A picture of a world, which shows itself in a notebook."""

    pixels: NDArray[np.uint8]
    """Red, green, blue and alpha, by row from the top and by column, as `imshow` takes them."""

    def __init__(self, pixels: NDArray[np.uint8], png: bytes) -> None:
        self.pixels = pixels
        self._png = png

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as a PNG file."""
        try:
            Path(path).write_bytes(self._png)
        except OSError as cause:
            raise FileError(f"{path}: {cause.strerror}") from cause

    def _repr_png_(self) -> bytes:
        return self._png

    def __repr__(self) -> str:
        height, width, _ = self.pixels.shape
        return f"<teem.Image {width}x{height}>"
