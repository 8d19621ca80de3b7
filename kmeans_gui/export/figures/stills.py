"""Writes PNG, SVG and PDF."""

from collections.abc import Iterable
from io import BytesIO
from typing import BinaryIO

from kmeans_gui.export.figures.page import Page
from kmeans_gui.export.figures.rendering import drawing, figure_of, layers_of, picture_of
from kmeans_gui.export.figures.steps import Steps
from kmeans_gui.export.figures.subject import Subject
from kmeans_gui.progress import Progress

CREATOR = "K-Means Magnets"


def write_png(file: BinaryIO, subject: Subject, plot: str, page: Page, progress: Progress) -> None:
    picture = picture_of(subject, plot, page, progress)
    picture.save(file, "PNG", dpi=(page.dpi, page.dpi), compress_level=3)


def write_svg(file: BinaryIO, subject: Subject, plot: str, page: Page, progress: Progress) -> None:
    figure, text = figure_of(layers_of(subject, plot, page, progress), page), BytesIO()
    progress("Drawing", None)
    with drawing():
        metadata = {"Creator": CREATOR, "Date": None}
        figure.savefig(text, format="svg", facecolor="auto", metadata=metadata)
    # Shrunk with hard edges, a raster would lose most of its points.
    file.write(
        text.getvalue().replace(b"image-rendering:crisp-edges;image-rendering:pixelated", b"")
    )


def write_pdf(file: BinaryIO, subject: Subject, plot: str, page: Page, progress: Progress) -> None:
    progress("Drawing", None)
    _write_pages(file, [subject], plot, page, progress)


def write_steps(
    file: BinaryIO, subject: Subject, plot: str, page: Page, progress: Progress
) -> None:
    _write_pages(file, Steps(subject, progress), plot, page, progress)


def _write_pages(
    file: BinaryIO, subjects: Iterable[Subject], plot: str, page: Page, progress: Progress
) -> None:
    from matplotlib.backends.backend_pdf import PdfPages

    with drawing(), PdfPages(file, metadata={"Creator": CREATOR, "CreationDate": None}) as pages:
        for subject in subjects:
            figure = figure_of(layers_of(subject, plot, page, progress), page)
            pages.savefig(figure, facecolor="auto")
