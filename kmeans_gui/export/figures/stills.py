"""Writes PNG, SVG and PDF."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from io import StringIO
from typing import BinaryIO

from kmeans_gui.export.figures.lettering import is_truetype
from kmeans_gui.export.figures.page import POINTS_PER_INCH, Page
from kmeans_gui.export.figures.rendering import Drawing, drawing, layers_of, picture_of
from kmeans_gui.export.figures.steps import Steps
from kmeans_gui.export.figures.subject import Subject
from kmeans_gui.progress import Progress

CREATOR = "K-Means Magnets"
MOST_PIXELS_KEPT = 150_000_000
TRUETYPE, TYPE_3 = 42, 3
# For a reader without our typeface. They are narrower, so nothing runs off the page.
STAND_INS = "Helvetica, Arial, sans-serif"


def write_png(file: BinaryIO, subject: Subject, plot: str, page: Page, progress: Progress) -> None:
    picture = picture_of(subject, plot, page, progress)
    picture.save(file, "PNG", dpi=(page.dpi, page.dpi), compress_level=3)


def write_svg(file: BinaryIO, subject: Subject, plot: str, page: Page, progress: Progress) -> None:
    drawn, text = Drawing(layers_of(subject, plot, page, progress), page), StringIO()
    progress("Drawing", None)
    with drawing():
        metadata = {"Creator": CREATOR, "Date": None}
        drawn.whole.savefig(text, format="svg", facecolor="auto", metadata=metadata)
    svg = re.sub(r'(<text style="[^"]*font-family: [^;"]+)', rf"\1, {STAND_INS}", text.getvalue())
    # Shrunk with hard edges, a raster would lose most of its points.
    file.write(svg.replace("image-rendering:crisp-edges;image-rendering:pixelated", "").encode())


def write_pdf(file: BinaryIO, subject: Subject, plot: str, page: Page, progress: Progress) -> None:
    progress("Drawing", None)
    _write_pages(file, [subject], plot, page, progress)


def write_steps(
    file: BinaryIO, subject: Subject, plot: str, page: Page, progress: Progress
) -> None:
    steps = Steps(subject, progress)
    # matplotlib keeps every page's raster in memory until the end.
    share = min(1, MOST_PIXELS_KEPT / (len(steps.moments) * math.prod(page.pixels)))
    dpi = min(page.dpi, max(POINTS_PER_INCH, page.dpi * math.sqrt(share)))
    _write_pages(file, steps, plot, replace(page, dpi=dpi), progress)


def _write_pages(
    file: BinaryIO, subjects: Iterable[Subject], plot: str, page: Page, progress: Progress
) -> None:
    """Publishers ask for TrueType, but matplotlib embeds other fonts soundly only as Type 3."""
    from matplotlib.backends.backend_pdf import PdfPages

    def write(font_type: int) -> str:
        letters: set[str] = set()
        settings = {"pdf.fonttype": font_type, "ps.fonttype": font_type}
        metadata = {"Creator": CREATOR, "CreationDate": None}
        with drawing(settings):
            pages = PdfPages(file, metadata=metadata)
            for subject in subjects:
                drawn = Drawing(layers_of(subject, plot, page, progress), page)
                pages.savefig(drawn.whole, facecolor="auto")  # type: ignore[no-untyped-call]
                letters |= drawn.letters
            progress("Saving", None)
            # Not on leaving a `with`: it takes long, and a cancelled file is thrown away.
            pages.close()  # type: ignore[no-untyped-call]
        return "".join(letters)

    with drawing():
        if not (is_truetype("") and is_truetype(write(TRUETYPE))):
            file.seek(0)
            file.truncate()
            write(TYPE_3)
