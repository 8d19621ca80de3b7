"""The words above and below a plot."""

import math

from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.lettering import elided, width_of, wrapped
from kmeans_gui.export.figures.sheet import Layer, Sheet

TITLE, STORY, SMALL = 18, 13.5, 11
TITLE_ROOM, STORY_LINE, SMALL_LINE, CAPTION_ROOM = 26, 19, 15, 38
# About the widest narration, for which an animation keeps room so that its plots stay still.
WIDEST_STORY = "some points changed " * 8


def _heading(box: Box, title: str, story: str, is_steady: bool) -> tuple[Layer, Box]:
    """The layer, and the room that is left beneath it."""
    most = max(1, int(box.height / 4 // STORY_LINE))
    if is_steady:
        most = min(most, math.ceil(width_of(WIDEST_STORY, STORY) / (box.width - 40)))
    lines = wrapped(story, box.width, STORY, most)
    height = TITLE_ROOM + STORY_LINE * (most if is_steady else len(lines))
    return Layer(_paint_heading, box, title, lines), box.inset(top=height + 10)


def _footnote(box: Box, text: str) -> tuple[Layer, Box]:
    """The layer, and the room that is left above it."""
    lines = wrapped(text, box.width, SMALL, 3)
    rest, strip = box.over(SMALL_LINE * len(lines), 8)
    return Layer(_paint_footnote, strip, lines), rest


def framed(
    box: Box, is_narrated: bool, title: str, story: str, note: str, is_steady: bool = False
) -> tuple[list[Layer], Box]:
    """A heading if one is wanted, a note that the plot must not be read without, and the rest.

    A steady heading takes the same room whatever its story, as in an animation.
    """
    below, box = _footnote(box, note)
    if not is_narrated:
        return [below], box
    above, box = _heading(box, title, story, is_steady)
    return [above, below], box


def caption(box: Box, title: str, detail: str, figure: str = "") -> tuple[Layer, Box]:
    """A small heading for one plot among several, and the room that is left beneath it."""
    return Layer(_paint_caption, box, title, detail, figure), box.inset(top=CAPTION_ROOM)


def _paint_heading(sheet: Sheet, box: Box, title: str, lines: tuple[str, ...]) -> None:
    size = max(14, min(TITLE, TITLE * box.width / (width_of(title, TITLE, True) + 2)))
    sheet.text(elided(title, box.width, size, True), box.left, box.top + 9, size=size, bold=True)
    for index, line in enumerate(lines):
        middle = box.top + TITLE_ROOM + (index + 0.45) * STORY_LINE
        sheet.text(line, box.left, middle, sheet.look.muted, STORY)


def _paint_footnote(sheet: Sheet, box: Box, lines: tuple[str, ...]) -> None:
    for index, line in enumerate(lines):
        sheet.text(line, box.left, box.top + (index + 0.5) * SMALL_LINE, sheet.look.muted, SMALL)


def _paint_caption(sheet: Sheet, box: Box, title: str, detail: str, figure: str) -> None:
    room = box.width - (width_of(figure, 15, True) + 8) * bool(figure)
    sheet.text(elided(title, room, 13, True), box.left, box.top + 8, size=13, bold=True)
    sheet.text(figure, box.right, box.top + 8, size=15, align="right", bold=True)
    sheet.text(elided(detail, box.width, 11.5), box.left, box.top + 25, sheet.look.muted, 11.5)
