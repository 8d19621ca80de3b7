"""Finds a font for every letter, and fits text to a width."""

import logging
import threading
import warnings
from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache

from matplotlib import font_manager
from matplotlib.font_manager import FontEntry, FontProperties, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

from kmeans_gui.export.figures.page import TEXT
from kmeans_gui.resources import ASSETS

FAMILY = "Inter"
REGULAR, BOLD = 400, 600
LONGEST_TEXT = 600  # letters, which is more than any page has room for on a line
ROUNDING = 0.01
NO_FONT = "No installed font has the letter %s, so it is drawn as a box. Install one that has."
_fallbacks: dict[str, str | None] = {}  # a family for each letter that ours lacks
_searching = threading.Lock()
# matplotlib would warn of each missing letter each time. `_fallback` says so once.
warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from font", module=__package__)


def plain(text: str) -> str:
    """On one line, and without the control characters that no font or SVG file can hold."""
    line = " ".join(text[:LONGEST_TEXT].split())
    return "".join(
        letter if letter.isprintable() or letter in "\u200c\u200d" else "?" for letter in line
    )


def font_for(text: str, size: float, bold: bool = False) -> FontProperties:
    own = _own_letters()
    others = [_fallback(letter) for letter in dict.fromkeys(text) if ord(letter) not in own]
    families = [FAMILY, *dict.fromkeys(filter(None, others))]
    # Few fonts of other scripts have our bold.
    return FontProperties(
        family=families, weight=BOLD if bold and not others else REGULAR, size=size
    )


def is_truetype(text: str) -> bool:
    """Whether all the fonts that the text needs have TrueType outlines, not PostScript ones."""
    tables = [_font(family).get_sfnt_table("maxp") for family in font_for(text, TEXT).get_family()]
    return all(table and table["version"] == (1, 0) for table in tables)


@lru_cache(maxsize=8192)
def width_of(text: str, size: float = TEXT, bold: bool = False) -> float:
    text = plain(text)
    font = font_for(text, size, bold)
    return float(text_to_path.get_text_width_height_descent(text, font, False)[0]) if text else 0


def elided(text: str, width: float, size: float = TEXT, bold: bool = False) -> str:
    text = plain(text)
    if width_of(text, size, bold) <= width + ROUNDING:
        return text
    return (
        text[: _letters_within(text, width - width_of("…", size, bold), size, bold)].rstrip() + "…"
    )


def wrapped(text: str, width: float, size: float = TEXT, most: int = 6) -> tuple[str, ...]:
    """Broken between words, unless that would waste most of a line. The last line is elided."""
    lines: list[str] = []
    rest = plain(text)
    while len(lines) < most - 1 and width_of(rest, size) > width + ROUNDING:
        end = max(1, _letters_within(rest, width, size))
        seam = max(rest.rfind(" ", 0, end + 1), *(rest.rfind(each, 0, end) + 1 for each in "_/"))
        lines.append(rest[: seam if seam > end / 3 else end].rstrip())
        rest = rest[len(lines[-1]) :].lstrip()
    return (*lines, elided(rest, width, size)) if rest else tuple(lines)


def _letters_within(text: str, width: float, size: float, bold: bool = False) -> int:
    ends = range(1, len(text) + 1)
    return bisect(ends, width, key=lambda end: width_of(text[:end], size, bold))


@cache
def _own_letters() -> frozenset[int]:
    """Also puts our typeface ahead of any other version of it on the system."""
    for name, weight in (("SemiBold", BOLD), ("Regular", REGULAR)):
        path = str(ASSETS / "fonts" / f"{FAMILY}-{name}.ttf")
        fontManager.ttflist.insert(0, FontEntry(path, name=FAMILY, weight=weight, size="scalable"))
    return frozenset(font_manager.get_font(path).get_charmap())


def _fallback(letter: str) -> str | None:
    with _searching:
        if letter not in _fallbacks:
            found = (family for family in _families() if _can_draw(family, letter))
            family = next(found, None)
            if family is None and all(_fallbacks.values()):
                logging.getLogger(__name__).warning(NO_FONT, letter)
            _fallbacks[letter] = family
        return _fallbacks[letter]


def _families() -> Iterator[str]:
    """Those already in use, so that a word is in one font, and then the plainest first."""
    yield from filter(None, dict.fromkeys(_fallbacks.values()))
    yield from _installed()
    _add_new_fonts()
    yield from _installed()


def _installed() -> list[str]:
    names = {
        entry.name
        for entry in fontManager.ttflist
        if (entry.style, entry.weight) == ("normal", REGULAR) and "Last Resort" not in entry.name
    }
    return sorted(names, key=lambda name: ("Sans" not in name, "Mono" in name, name))


@cache
def _add_new_fonts() -> None:
    """matplotlib lists the system's fonts once, and misses any that are installed later."""
    known = {str(entry.fname) for entry in fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - known):
        with suppress(OSError, RuntimeError, ValueError):  # not every font file can be read
            fontManager.addfont(path)


def _font(family: str) -> FT2Font:
    wanted = FontProperties(family=[family], weight=REGULAR)
    return font_manager.get_font(fontManager.findfont(wanted, fallback_to_default=False))


def _can_draw(family: str, letter: str) -> bool:
    try:
        return bool(_font(family).get_char_index(ord(letter)))
    except (OSError, RuntimeError, ValueError):
        return False
