"""What the text of a cell spells: a gap, a date, or a number under either decimal mark."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from kmeans_gui.data.table import Bools, Floats

GAPS = [
    *("", "?", "??", "-", "--", "---", "*", "**", "***", "****", ".", "..", "...", ":", "\\n"),
    *("\u2013", "\u2014", "\u2026"),
    *("na", "n/a", "n.a.", "n.a", "<na>", "n/d", "n.d.", "nan", "-nan", "nat", "null", "(null)"),
    *("none", "nil", "missing", "undefined", "(blank)", "#n/a", "#na", "#nv", "#div/0!", "#num!"),
    *(
        "#value!",
        "#ref!",
        "#name?",
        "#null!",
        "#zahl!",
        "#wert!",
        "#n/d",
        "#n/b",
        "\u221e",
        "-\u221e",
    ),
    *(sign + word for sign in ("", "-", "+") for word in ("inf", "infinity")),
]
GAP = f"(?i)^(?:{'|'.join(map(pl.escape_regex, GAPS))})$"
PADDING = " \t\n\0\x1a\u00a0\u2009\u202f\u3000\u200b\ufeff"
LOOKALIKES = {
    **{chr(ord(plain) + 0xFEE0): plain for plain in "0123456789.,+-%"},  # Full-width forms.
    **dict.fromkeys("\u2212\u2013", "-"),
    **dict.fromkeys("\u00a0\u2009\u202f", " "),
    "\u2019": "'",
}

_EXPONENT = r"(?:[eE][-+]?[0-9]+)?"
_CURRENCY = r"[A-Z]{0,3}\p{Sc}|USD|EUR|GBP|CHF|Rs\.?|kr\.?"
CURRENCY = rf"^(?:{_CURRENCY})$"
BARE = rf"^[-+]?[.,]?[0-9][0-9.,]*{_EXPONENT}$"
DRESSED = (
    rf"^(?<open>\()?(?<sign>[-+])? ?(?<before>{_CURRENCY})? *(?<inner>[-+(])?"
    rf"(?<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?{_EXPONENT})"
    r" ?(?<after>[%‰\p{Sc}]|[\p{L}°℃][\p{L}°/²³]{0,11})?(?<close>[-)])?"
    r" ?[*#†‡]{0,3}$"  # A footnote's mark.
)
WITH_POINT = (
    r"^[-+]?(?:[0-9]*|[1-9][0-9]{0,2}(?:[, '][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})"
    rf"(?:\.[0-9]*)?{_EXPONENT}$"
)
WITH_COMMA = (
    r"^[-+]?(?:[1-9][0-9]{0,2}(?:[. '][0-9]{3})+(?:,[0-9]+)?"
    rf"|[0-9]*(?:,[0-9]+)?{_EXPONENT})$"
)

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    r"[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{4}-(?:0[1-9]|1[0-2])"
    r"|[0-9]{1,2}[-/.][0-9]{1,2}[-/.](?:[0-9]{4}|[0-9]{2})"
    rf"|[0-9]{{1,2}}[- ]{_MONTH}(?:[- ][0-9]{{2,4}})?|{_MONTH}[- ][0-9]{{1,4}}(?:,? [0-9]{{4}})?"
)
_TIME = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?(?: ?[ap]m)? ?(?:z|utc|[-+][0-9:]{2,5})?"
DATE = rf"(?i)^(?:(?:{_DAY})(?:,?[ t]{_TIME})?|{_TIME})$"


@dataclass(frozen=True, eq=False)
class Numerals:
    """Cells read both ways. Each array has NaN where a cell is no number under that mark."""

    point: Floats
    comma: Floats
    gap: Bools
    unit: pl.Series | None
    """The sign or word beside each number, such as $ or kg; None when no cell has one."""

    @property
    def number(self) -> Bools:
        return ~(np.isnan(self.point) & np.isnan(self.comma))

    @property
    def ambiguous(self) -> Bools:
        """Cells like 1,234, whose value depends on the mark."""
        return (self.point < self.comma) | (self.point > self.comma)

    def only_with(self, mark: str) -> Bools:
        """Cells like 1,5, which prove the mark."""
        own, other = (self.point, self.comma) if mark == "." else (self.comma, self.point)
        return ~np.isnan(own) & np.isnan(other)


def trimmed(cells: pl.Series) -> pl.Series:
    return cells.fill_null("").str.strip_chars(PADDING)


def is_gap(text: pl.Series) -> pl.Series:
    """Which trimmed cells spell a missing or infinite value."""
    return text.str.contains(GAP)


def plain_numbers(text: pl.Series, mark: str) -> pl.Series:
    """The trimmed cells that are bare numbers with no mark but this one, and null for the rest."""
    if mark != ".":
        text = text.str.replace(".", "?", literal=True)
    if mark == ",":
        text = text.str.replace(",", ".", literal=True)
    return text.cast(pl.Float64, strict=False)


def read_numerals(cells: pl.Series) -> Numerals:
    text = trimmed(cells)
    gap = is_gap(text)
    unit = None
    if not (gap | text.str.contains(BARE)).all():
        text, unit = _undressed(text)
    point, comma = _floats(text, WITH_POINT, "."), _floats(text, WITH_COMMA, ",")
    endless = np.isinf(point) | np.isinf(comma)
    point[endless] = comma[endless] = np.nan
    return Numerals(point, comma, gap.to_numpy() | endless, unit)


def _undressed(text: pl.Series) -> tuple[pl.Series, pl.Series | None]:
    """Signed digits, and apart from them the currency, percent sign or unit."""
    plain = text.str.replace_many(list(LOOKALIKES), list(LOOKALIKES.values()))
    plain = plain.str.replace(r"(\.[0-9]+)D([-+][0-9]+)$", "${1}E${2}")  # As Fortran writes it.
    parts = plain.str.extract_groups(DRESSED).struct.unnest().fill_null("")
    signs = parts["open"] + parts["sign"] + parts["inner"] + parts["close"]
    # Accountants write a negative number in brackets, or with the minus after it.
    sign = signs.replace_strict({"": "", "+": "", "-": "-", "()": "-"}, default="?")
    unit = parts["before"] + parts["after"]
    return sign + parts["digits"], unit if (unit != "").any() else None


def _floats(text: pl.Series, pattern: str, mark: str) -> Floats:
    valid = text.str.contains(pattern).fill_null(False)
    digits = text.filter(valid)
    grouping = f"[^-+0-9eE{mark}]"
    if digits.str.contains(grouping).any():
        digits = digits.str.replace_all(grouping, "")
    values = np.full(len(text), np.nan)
    plain = digits.str.replace(",", ".", literal=True)
    values[valid.to_numpy()] = plain.cast(pl.Float64, strict=False).to_numpy()
    return values
