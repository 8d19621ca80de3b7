"""Writes a figure or an animation to a file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kmeans_gui.export.figures.catalogue import roomy
from kmeans_gui.export.figures.formats import format_of
from kmeans_gui.export.figures.page import PRESETS, Page
from kmeans_gui.export.figures.subject import Subject
from kmeans_gui.progress import Progress, silent
from kmeans_gui.writing import PathLike, atomic

if TYPE_CHECKING:
    from kmeans_gui.analysis.sweep import Sweep
    from kmeans_gui.document.moment import Cursor
    from kmeans_gui.document.plan import Plan
    from kmeans_gui.document.staging import Stager


def check_figure_path(path: PathLike, animated_ok: bool = True) -> None:
    """Raise a ValueError if the extension names no format that can be written."""
    format_of(path, animated_ok)


def write_run_figure(
    plan: Plan, cursor: Cursor, path: PathLike, progress: Progress, stager: Stager | None = None
) -> None:
    """Clusters beside cost: at the cursor in a still, and for the whole run in an animation."""
    from kmeans_gui.document.staging import Stager

    kind, stager = format_of(path), stager or Stager()
    subject = Subject(stager.frame(plan, cursor, progress), stager=stager)
    write_figure(subject, "both", PRESETS[kind.preset].page, path, progress)


def write_choose_k_figure(result: Sweep, path: PathLike) -> None:
    format_of(path, animated_ok=False)
    write_figure(Subject(results={"choose_k": result}), "choose_k", Page(), path, silent)


def write_figure(
    subject: Subject, plot: str, page: Page, path: PathLike, progress: Progress, kind: str = ""
) -> None:
    """Any of `catalogue.PLOTS`, as any of `formats.FORMATS`: by default the extension's."""
    write = format_of(path, named=kind).writer()
    with atomic(path) as file:
        write(file, subject, plot, roomy(page, subject, plot), progress)
        progress("Saving", 1)  # the last chance to cancel
