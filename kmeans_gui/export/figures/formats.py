"""The kinds of file that a figure can be."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import BinaryIO

from kmeans_gui.export.figures.page import Page
from kmeans_gui.export.figures.subject import Subject
from kmeans_gui.progress import Progress
from kmeans_gui.writing import PathLike

Writer = Callable[[BinaryIO, Subject, str, Page, Progress], None]


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    function: str  # the writer, as module:name within this package
    preset: str = "standard"
    is_animated: bool = False
    is_vector: bool = False
    can_be_transparent: bool = True
    needs: tuple[str, str] | None = None  # a module, and the optional extra that brings it

    @property
    def lack(self) -> str:
        """What must be installed first, if anything."""
        if self.needs is None or find_spec(self.needs[0]):
            return ""
        install = f'pip install "kmeans-magnets[{self.needs[1]}]"'
        return f"{self.title} needs an optional extra. Install it with: {install}"

    def writer(self) -> Writer:
        writer: Writer = resolve_name(f"{__package__}.{self.function}")
        return writer


FORMATS = {
    "png": Format("PNG picture", ".png", "stills:write_png"),
    "svg": Format("SVG drawing", ".svg", "stills:write_svg", is_vector=True),
    "pdf": Format("PDF drawing", ".pdf", "stills:write_pdf", is_vector=True),
    "gif": Format(
        "GIF animation", ".gif", "gif:write_gif", "web", is_animated=True, can_be_transparent=False
    ),
    "mp4": Format(
        "MP4 video",
        ".mp4",
        "video:write_mp4",
        "slide",
        is_animated=True,
        can_be_transparent=False,
        needs=("av", "video"),
    ),
    "steps": Format(
        "PDF, a step a page", ".pdf", "stills:write_steps", "slide", True, is_vector=True
    ),
}


def format_of(path: PathLike, animated_ok: bool = True, named: str = "") -> Format:
    offered = [FORMATS[named]] if named else FORMATS.values()
    offered = [each for each in offered if animated_ok or not each.is_animated]
    for each in offered:
        if Path(path).suffix.lower() == each.suffix:
            if each.lack:
                raise ValueError(f"Cannot write {path}: {each.lack}")
            return each
    *others, last = dict.fromkeys(each.suffix for each in offered)
    choices = " or ".join(filter(None, [", ".join(others), last]))
    raise ValueError(f"Cannot write {path} as this figure. End its name in {choices}.")
