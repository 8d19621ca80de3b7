"""A picture, as a row of red, green and blue for each pixel, left to right from the top."""

import io
import warnings
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from kmeans_gui.data.errors import DataError, damaged
from kmeans_gui.data.limits import MAX_PIXELS, check_shape
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.source import Source
from kmeans_gui.data.table import Table
from kmeans_gui.progress import Progress

KINDS = ["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP"]
CHANNELS = ["red", "green", "blue"]


def read(source: Source, options: ReadOptions, progress: Progress) -> Table:
    progress("Decoding the picture", None)
    notes = []
    with damaged(source.name, "a picture"), _opened(source) as picture:
        if getattr(picture, "is_animated", False):
            notes.append("Only the first frame of the picture was read.")
        upright = ImageOps.exif_transpose(picture)
        if upright.mode[0] in "IF":
            pixels = _stretched(np.asarray(upright, np.float64))
            notes.append("The picture's shades of grey were stretched to run from 0 to 255.")
        elif upright.has_transparency_data:
            colours = upright.convert("RGBA")
            white = Image.new("RGBA", colours.size, "white")
            pixels = np.asarray(Image.alpha_composite(white, colours).convert("RGB"))
            if np.asarray(colours.getchannel("A")).min() < 255:
                notes.append("Transparent parts of the picture were read as white.")
        else:
            pixels = np.asarray(upright.convert("RGB"))
    progress("Reading the pixels", None)
    table = Table.of_numbers(source.name, pixels.reshape(-1, 3), CHANNELS)
    return replace(table, notes=tuple(notes), image_shape=(pixels.shape[0], pixels.shape[1]))


def _opened(source: Source) -> Image.Image:
    """Read only the picture's header, and refuse it if it is too large."""
    too_large = DataError(
        f"{source.name} has more than {MAX_PIXELS:,} pixels, which is the limit. Scale it down."
    )
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(source.content), formats=KINDS)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise ValueError("its header is broken") from None
    if picture.width * picture.height > MAX_PIXELS:
        raise too_large
    check_shape(source.name, picture.width * picture.height, len(CHANNELS))
    return picture


def _stretched(grey: NDArray[np.float64]) -> NDArray[np.float64]:
    """Pillow would clip 16-bit and floating-point shades to white."""
    grey = np.nan_to_num(grey, nan=0, posinf=0, neginf=0)
    shades = (grey - grey.min()) * (255 / (np.ptp(grey) or 1))
    return np.repeat(shades[:, :, None], len(CHANNELS), axis=2)
