"""Writes a GIF with one palette, in which each frame holds only the pixels that changed."""

from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from kmeans_gui.export.figures.film import Camera, shots
from kmeans_gui.export.figures.page import Page
from kmeans_gui.export.figures.steps import Steps
from kmeans_gui.export.figures.subject import Subject
from kmeans_gui.progress import Progress

Codes = NDArray[np.uint32]  # a colour's three bytes as one number
Indices = NDArray[np.uint8]
UNCHANGED = 0  # the palette's transparent entry
COLOURS = 255
MOST_CANDIDATES = 6_000
LEAVE_IN_PLACE = 1  # GIF's code for drawing the next frame over this one
TRAILER = b";"


def write_gif(file: BinaryIO, subject: Subject, plot: str, page: Page, progress: Progress) -> None:
    steps, camera = Steps(subject, progress), Camera(plot, page, progress)
    # Between them these have every kind of mark: the end, rings, the odds, and bare points.
    assigned = [moment for moment in steps.moments if moment.kind == "assign"]
    samples = [steps.last, *map(steps.at, [*assigned[1:2], *steps.moments[1::-1]])]
    palette = _Palette([camera.picture(sample) for sample in samples])
    before = np.full(page.pixels[::-1], UNCHANGED, np.uint8)
    screen = Image.fromarray(before)
    screen.putpalette(palette.entries)
    header, _ = GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})
    file.writelines(header)
    for shot, duration in shots(steps):
        indices = palette.indices(camera.picture(shot))
        change = Image.fromarray(indices * (indices != before))
        area = change.getbbox() or (0, 0, 1, 1)
        how = {"duration": duration, "disposal": LEAVE_IN_PLACE}
        if before.any():  # declared in the first frame, it would mark the whole film as see-through
            how["transparency"] = UNCHANGED
        file.writelines(GifImagePlugin.getdata(change.crop(area), area[:2], **how))
        before = indices
    file.write(TRAILER)


class _Palette:
    """Pillow's own matching drops two bits of each channel, which would shift the pale regions."""

    def __init__(self, samples: list[Image.Image]) -> None:
        codes, counts = np.unique([_codes(sample) for sample in samples], return_counts=True)
        commonest = np.argsort(-counts, kind="stable")
        rare = commonest[MOST_CANDIDATES // 2 :]
        tried = np.r_[
            commonest[: MOST_CANDIDATES // 2], rare[:: 1 + 2 * len(rare) // MOST_CANDIDATES]
        ]
        colours, gaps, chosen = _channels(codes[tried]), np.full(len(tried), 1e6), []
        # Each time, the colour that is worst served: flat areas come first, and stay exact.
        for _ in range(COLOURS):
            chosen.append(colours[np.argmax(gaps * counts[tried])])
            gaps = np.minimum(gaps, np.square(colours - chosen[-1]).sum(axis=1))
        self._colours = np.array(chosen)
        self._known = np.zeros(1 << 24, np.uint8)
        self.entries = np.vstack([chosen[0], *chosen]).astype(np.uint8).tobytes()

    def indices(self, picture: Image.Image) -> Indices:
        codes = _codes(picture)
        indices = self._known.take(codes)
        if len(unmet := np.flatnonzero(indices == UNCHANGED)):
            new = np.unique(codes.flat[unmet])
            for block in np.array_split(new, 1 + len(new) // 4096):
                gaps = np.square(self._colours).sum(axis=1) - 2 * _channels(block) @ self._colours.T
                self._known[block] = 1 + gaps.argmin(axis=1)
            indices.flat[unmet] = self._known[codes.flat[unmet]]
        return indices


def _codes(picture: Image.Image) -> Codes:
    padded = np.frombuffer(picture.tobytes("raw", "RGBX"), "<u4")
    return np.asarray(padded & np.uint32(0xFFFFFF)).reshape(picture.height, picture.width)


def _channels(codes: Codes) -> NDArray[np.float32]:
    return np.asarray(codes[:, None] >> np.array([0, 8, 16]) & 0xFF, np.float32)
