"""How text splits into records and cells. Forgiving: a stray quote is just a character."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from kmeans_gui.data.numerals import read_numerals
from kmeans_gui.data.table import Bools, Rows

# Blank lines, bare separators, ruled lines, and the fence around a block of Markdown.
BLANK = r'^(?:[\s\x00\x1a,;|]|"")*$|^[\s|+:=-]*(?:---|===)[\s|+:=,;-]*$|^```\w*\s*$'
NUMBER_LIKE = r'^[\s"]*[-+]?[.,]?[0-9][0-9.,eE+-]*[\s"]*$'


@dataclass(frozen=True)
class Dialect:
    separator: str
    aligned: bool = False
    """With spaces as the separator: a single space is part of a cell, as in "New York"."""
    weka: bool = False
    """Single quotes and backslash escapes are allowed, and % starts a comment."""

    @property
    def comment(self) -> str:
        return r"^\s*%" if self.weka else r"^\s*(?:#|//|%[ %]|%$)"

    def has_quotes(self, text: bytes) -> bool:
        return b'"' in text or (self.weka and b"'" in text)

    def records(self, text: bytes) -> pl.Series:
        """Split whole lines into records, without their line ends. A quoted cell may span lines."""
        whole = pl.Series([text], dtype=pl.Binary).cast(pl.String)
        if self.separator == " " or self.weka or b'"' not in text:
            return whole.str.strip_suffix("\n").str.split("\n").explode()
        pattern = rf"(?:{self._cell}{self._mark})*{self._cell}\n"
        return whole.str.extract_all(pattern).explode().str.strip_suffix("\n")

    def cells(self, records: pl.Series) -> tuple[pl.Series, Rows]:
        """The cells of all the records in one series, and how many each record has."""
        quotes = records.str.contains("[\"']" if self.weka else '"').any()
        if self.separator == " ":
            word = r"[^ \t]+(?: [^ \t]+)*" if self.aligned else r"[^ \t]+"
            pattern = rf"{self._quoted}(?:[ \t]|$)|{word}" if quotes else word
            lists = records.str.extract_all(pattern)
        elif quotes:
            lists = (records + self.separator).str.extract_all(self._cell + self._mark)
        else:
            lists = records.str.split(self.separator)
        lengths = lists.list.len().to_numpy().astype(np.intp)
        cells = lists.filter(lengths > 0).explode().cast(pl.String).head(int(lengths.sum()))
        if quotes:
            cells = self._unquoted(cells.str.strip_suffix(self.separator))
        return cells, lengths

    def comments(self, records: pl.Series, width: int, labelled: bool) -> tuple[Bools, Bools]:
        """Which records are comments, and which of those could as well be rows.

        `labelled` says that the table's first column is text. A row may start with "#N/A", with a
        name such as "# 1" or "#ff0000", or with the "####" of a spreadsheet's narrow column.
        """
        marked = records.str.contains(self.comment).to_numpy(writable=True)
        doubtful = np.zeros_like(marked)
        if marked.any() and not self.weka:
            cells, lengths = self.cells(records.filter(marked))
            firsts, numerals = np.cumsum(lengths) - lengths, read_numerals(cells)

            def has(flags: Bools) -> Bools:
                return np.asarray(np.add.reduceat(flags, firsts) > 0)

            def starts(pattern: str) -> Bools:
                return cells.gather(firsts).str.contains(pattern).to_numpy()

            numbers = has(cells.str.contains(NUMBER_LIKE).to_numpy())
            is_word = ~(numerals.number | numerals.gap)
            is_word[firsts] = False
            values = has(numerals.number) | ~has(is_word)
            named = labelled & ((numbers & starts(r"\w")) | (values & starts(r"^#\w")))
            hidden = numbers & starts("^#{4,}$") & (self.separator != " ")
            is_full = lengths == width
            is_row = is_full & (named | hidden | numerals.gap[firsts])
            doubtful[marked] = is_full & ~is_row & starts(r"^\W+[0-9][0-9.,]*$")
            marked[marked] = ~is_row
        return marked, doubtful

    @property
    def _mark(self) -> str:
        return rf"\x{ord(self.separator):02x}"

    @property
    def _quoted(self) -> str:
        if self.weka:
            return r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
        return r'"(?:[^"]|"")*"'

    @property
    def _cell(self) -> str:
        return rf"(?: *{self._quoted} *|[^{self._mark}\n]*)"

    def _unquoted(self, cells: pl.Series) -> pl.Series:
        inside = cells.str.strip_chars(" \t").str.slice(1).str.head(-1)
        if self.weka:
            inside = inside.str.replace_all(r"\\(.)", "$1")
        else:
            inside = inside.str.replace_all('""', '"', literal=True)
        return inside.zip_with(cells.str.contains(rf"^ *{self._quoted}[ \t]*$"), cells)


def lines_before(records: pl.Series) -> Rows:
    """How many lines come before each record."""
    heights = records.str.count_matches("\n", literal=True).to_numpy().astype(np.intp) + 1
    return np.asarray(np.cumsum(heights) - heights)
