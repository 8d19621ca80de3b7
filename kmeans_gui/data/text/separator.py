"""Which separator a file uses: the one under which it is most like a table of numbers."""

import re
from dataclasses import dataclass, replace

import numpy as np

from kmeans_gui.data.head import NUMBER, TEXT
from kmeans_gui.data.layout import find_layout
from kmeans_gui.data.options import SEPARATORS, ReadOptions
from kmeans_gui.data.table import Alternative
from kmeans_gui.data.text.dialect import Dialect
from kmeans_gui.data.text.opening import Opening, split_opening
from kmeans_gui.data.wording import quoted

RARE_IN_TEXT = "\t;|"
DIALECTS = [*map(Dialect, "\t;|, "), Dialect(" ", aligned=True)]
SURELY_A_ZERO = 50  # Among this many real fractions, one would start with a zero.
LEADING_ZERO = re.compile(r"0[0-9]")


@dataclass(frozen=True, eq=False)
class Trial:
    """How well a file reads under one dialect."""

    opening: Opening
    numbers: int
    header_fits: bool
    evenness: float
    purity: float

    @staticmethod
    def of(opening: Opening, header: int | None) -> "Trial":
        head = opening.head
        if not head.rows:
            return Trial(opening, 0, False, 0, 0)
        layout = find_layout(head, header)
        lengths = head.lengths[layout.start :]
        numbers = int(head.count(NUMBER)[layout.start :].sum())
        # A few stray numbers among words, or one column that is not all numbers, is no table.
        words = int(head.count(TEXT)[layout.start :].sum())
        if head.width == 1 and words > 0.2 * numbers + 1:
            numbers = 0
        names = 0 if layout.header is None else head.lengths[layout.header]
        fits = names == head.width or (names > 1 and abs(names - head.width) == 1)
        evenness = round(float(np.mean(lengths == head.width)), 1) if len(lengths) else 0
        return Trial(opening, numbers, bool(fits), evenness, numbers**2 / max(1, lengths.sum()))

    @property
    def single(self) -> bool:
        return self.opening.head.width <= 1


def choose_separator(
    text: bytes, first_line: int, options: ReadOptions
) -> tuple[Opening, list[str], list[Alternative]]:
    """The opening under the best dialect, with a note and the other reading if in doubt."""

    def trial(dialect: Dialect) -> Trial:
        return Trial.of(split_opening(text, first_line, dialect), options.header)

    if options.separator is not None:
        asked = [dialect for dialect in DIALECTS if dialect.separator == options.separator]
        return _best([trial(one) for one in asked or [Dialect(options.separator)]]).opening, [], []

    trials = [trial(dialect) for dialect in DIALECTS if _occurs(dialect, text)]
    splits = [one for one in trials if not one.single]
    split = _best(splits) if splits else None
    if split and split.header_fits and split.numbers:
        return split.opening, [], []
    absent = next((mark for mark in ",;\t" if mark.encode() not in text), "|")
    single = trial(Dialect(absent))
    best = _best([*splits, single])
    if not single.numbers or not split:
        return best.opening, [], []

    # Lines such as 1,5 are one number or two.
    mark = split.opening.dialect.separator
    padded = any(LEADING_ZERO.match(row[-1]) for row in split.opening.head.rows)
    if not split.numbers or mark in RARE_IN_TEXT:
        return best.opening, [], []
    if mark == options.decimal:
        return single.opening, [], []
    best = single if padded else best
    if best is split and (mark == " " or len(split.opening.head.rows) >= SURELY_A_ZERO):
        return best.opening, [], []
    sample = next((row for row in split.opening.head.rows[::-1] if len(row) > 1), [])
    example = quoted(mark.join(sample))
    if best is single:
        taken, label, other = "one number", f"Split {example} into columns", mark
        why = "the header has one name" if single.header_fits else "that fits all the lines"
    else:
        taken, label, other = "separate numbers", f"Read {example} as one number", absent
        why = "every line splits alike"
    note = (
        f"Read lines like {example} as {taken}, since {why}. If that is wrong, set the "
        f"separator to {SEPARATORS[other]} (--separator {SEPARATORS[other]})."
    )
    return best.opening, [note], [Alternative(label, replace(options, separator=other))]


def _occurs(dialect: Dialect, text: bytes) -> bool:
    if dialect.aligned:
        return b"  " in text
    return dialect.separator.encode() in text


def _best(trials: list[Trial]) -> Trial:
    most = max(trial.numbers for trial in trials)

    def merit(trial: Trial) -> tuple[float, ...]:
        rare = trial.opening.dialect.separator in RARE_IN_TEXT and not trial.single
        if not most:
            return (not trial.single and trial.evenness > 0.5, rare, trial.evenness)
        plenty = 2 * trial.numbers >= most
        fits = trial.header_fits and (plenty or not trial.single)
        return (trial.numbers > 0, fits, plenty, rare, trial.evenness, trial.purity)

    return max(trials, key=merit)
