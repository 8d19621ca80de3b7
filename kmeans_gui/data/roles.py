"""Which numeric columns are measurements, and so are clustered on by default."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from kmeans_gui.data.scaling import is_constant
from kmeans_gui.data.table import Column, Floats
from kmeans_gui.data.wording import listed_names

CONSTANT = "constant"
MOSTLY_EMPTY = "mostly empty"
# These only tell rows apart, so clusters of them would mean nothing.
NAMES_ROWS = {"identifier", "row names", "row numbers", "clusters from an earlier run"}
GLANCE = 256  # Rows that tell most columns apart, so that few need a pass over all of them.
LONG_ENOUGH = 20  # Fewer rows can count up, or all differ, by chance.
DENSE = 5
FEWEST_COMPLETE = 0.1

IDENTIFIER = re.compile(
    r"(?:.* )?(?:id|identifier|uid|uuid|code|key|zip|zipcode|postcode|fips|isbn|sku|phone)"
    r"(?: number| no)?"
    r"|id .*|(?:customer|user|client|order|product|item|movie|patient|student|row) ?id"
    r"|(?:account|case|customer|invoice|order|record|sample|serial|sl|sr|s|row) (?:no|nr|number)"
)
COUNTER = re.compile(r"|index|idx|rows?|rownames?|no|nr|obs|level 0")
PANDAS_INDEX = re.compile(r"unnamed 0(?: [0-9]+)?|index level [0-9]+")
# Not words such as paid, acid and fluid.
ENDS_IN_ID = re.compile(
    r"(?!\w*(?:aid|bid|cid|oid|uid|grid|brid|lid|lipid|rapid|humid|covid|mid)$)\w{3,}id"
)
DATED = re.compile(r"(?:.* )?(?:date|datetime|timestamp)")
TIMED = re.compile(
    r"\b(?:(?!candidate|mandate)\w*(?:date|datum|timestamp)"
    r"|day|time|created|updated|dob|yyyymmdd)\b"
)
# Roughly 1980 to 2040 as a spreadsheet's days and as Unix seconds and milliseconds; and 20200131.
DATE_RANGES = [(29_000, 51_000), (3e8, 2.2e9), (3e11, 2.2e12), (19_000_101, 21_001_231)]
ANSWER = re.compile(
    r"(?:true |class |cluster )?labels?|target(?: class)?|species|category|cultivar|ground truth"
)
MOST_CLASSES = 100
# A ticket's class or an age group is a rank, and so may be meant as a measurement.
CLASS = re.compile(r"class(?:es)?|groups?")
PADDED = re.compile(r"0[0-9]{3,}")


def assign_roles(columns: Sequence[Column], given: Sequence[str] | None) -> list[Column]:
    """Give each numeric column that is not a measurement its reason to be left out.

    `given` holds the names as the file has them. If no measurement is left, the other numeric
    columns are used after all, but never those that only name the rows.
    """
    if given and not any(given):  # An index is known by having no name beside columns that do.
        given = None
    numeric = {at: column.values for at, column in enumerate(columns) if column.values is not None}
    reasons = {
        at: columns[at].left_out or _reason(columns[at], values, given[at] if given else None, at)
        for at, values in numeric.items()
    }
    # pandas and R write the index first, as the only column with no name.
    if given and 0 in reasons and not given[0] and len(given) > 1 and all(given[1:]):
        reasons[0] = reasons[0] or "row names"
    used = [at for at, reason in reasons.items() if reason is None]
    # Without a name to go by, counting up is weak evidence: x may be 1, 2, 3 in a table of x, y.
    if len(used) > 2 and used[0] == min(numeric):
        reasons[used[0]] = _serial(numeric[used[0]])
    elif len(used) == len(numeric) == 1 < len(columns):
        values = numeric[used[0]]
        reasons[used[0]] = "row numbers" if _serial(values) == "row numbers" else None
    if all(reasons.values()):
        spare = [at for at, reason in reasons.items() if reason not in NAMES_ROWS]
        varying = [at for at in spare if reasons[at] != CONSTANT]
        gappy = [at for at in varying if reasons[at] == MOSTLY_EMPTY]
        reasons |= dict.fromkeys(gappy or varying or spare)
    used = [at for at, reason in reasons.items() if reason is None]
    for at in _too_gappy({at: numeric[at] for at in used if columns[at].gaps}, len(used)):
        reasons[at] = "its gaps would leave almost no rows"
    return [
        replace(column, left_out=reasons[at]) if at in reasons else column
        for at, column in enumerate(columns)
    ]


def class_notes(columns: Sequence[Column]) -> list[str]:
    """A numbered class may be meant as a measurement, so it is used, with a word of warning."""
    used = [column for column in columns if column.values is not None and not column.left_out]
    names = [
        column.name
        for column in used
        if CLASS.fullmatch(_words(column.name))
        and column.values is not None
        and _whole(column.values)
    ]
    if not names or len(used) == len(names):
        return []
    return [f"Clustering on {listed_names(names)} too. If that is a class, leave it out."]


def ends_in_id(name: str) -> bool:
    """In one letter case, PASSENGERID has only its ending to go by."""
    return (name.isupper() or name.islower()) and bool(ENDS_IN_ID.fullmatch(_words(name)))


def _reason(column: Column, values: Floats, name: str | None, position: int) -> str | None:
    if 2 * column.gaps > len(values):
        return MOSTLY_EMPTY
    if len(values) > 1 and _constant(values[:GLANCE]) and _constant(values):
        return CONSTANT
    if not _whole(values[:GLANCE]):
        return "dates" if name and DATED.fullmatch(_words(name)) and _like_dates(values) else None
    if name is not None and (why := _by_name(name, values, position)) and _whole(values):
        return why
    cells = [cell.strip() for cell in column.cells(range(min(len(values), LONG_ENOUGH)))]
    return "identifier" if any(map(PADDED.fullmatch, cells)) else None


def _by_name(name: str, values: Floats, position: int) -> str | None:
    """What a column of whole numbers is, going by its name."""
    words, is_long = _words(name), len(values) >= LONG_ENOUGH
    if IDENTIFIER.fullmatch(words) or (ends_in_id(name) and is_long and _all_differ(values)):
        return "identifier"
    if DATED.fullmatch(words) or (TIMED.search(words) and _like_dates(values)):
        return "dates"
    if words == "cluster":
        return "clusters from an earlier run"
    if ANSWER.fullmatch(words) and _like_classes(values):
        return "classes"
    if PANDAS_INDEX.fullmatch(words):
        return "row numbers" if _counts_up(values) else "row names"
    if COUNTER.fullmatch(words):
        if _counts_up(values):
            return "row numbers"
        # An index may be a measurement, but hardly one that starts near 0 and never repeats.
        is_filtered = words == "index" and is_long and 0 <= values.min() < LONG_ENOUGH
        if position == 0 and (is_filtered or words not in ("no", "index")) and _all_differ(values):
            return "row names"
    return None


def _serial(values: Floats) -> str | None:
    if len(values) < LONG_ENOUGH or not _whole(values[:GLANCE]):
        return None
    if _counts_up(values):
        return "row numbers"
    # Measurements packed this closely would repeat.
    dense = values.max() - values.min() < DENSE * len(values) and len(values) > 5 * LONG_ENOUGH
    if not (dense and _whole(values) and _all_differ(values)):
        return None
    return "whole numbers that never repeat"


def _too_gappy(gappy: dict[int, Floats], used: int) -> list[int]:
    """The columns to give up, gappiest first, so that some rows are complete."""
    if len(gappy) < 2:
        return []
    gaps = {at: np.isnan(values) for at, values in gappy.items()}
    order = sorted(gaps, key=lambda at: np.count_nonzero(gaps[at]))
    incomplete = np.zeros_like(gaps[order[0]])
    for count, at in enumerate(order):
        incomplete |= gaps[at]
        if incomplete.mean() > 1 - FEWEST_COMPLETE and (count or used > len(gappy)):
            return order[count:]
    return []


def _words(name: str) -> str:
    """CustomerID and customer_id both become "customer id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200])
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def _constant(values: Floats) -> bool:
    return is_constant(float(np.fmin.reduce(values)), float(np.fmax.reduce(values)))


def _whole(values: Floats) -> bool:
    return not (values > np.floor(values)).any()


def _like_dates(values: Floats) -> bool:
    least, most = np.fmin.reduce(values), np.fmax.reduce(values)
    return any(low <= least and most <= high for low, high in DATE_RANGES)


def _like_classes(values: Floats) -> bool:
    """Numbered from -1, 0 or 1, as a sales target is not."""
    least, most = np.fmin.reduce(values), np.fmax.reduce(values)
    return bool(-1 <= least <= 1 and most <= min(MOST_CLASSES, len(values) / 2))


def _counts_up(values: Floats) -> bool:
    return values[0] in (0, 1) and bool((values[1:] == values[:-1] + 1).all())


def _all_differ(values: Floats) -> bool:
    ordered = np.sort(values)
    return bool((ordered[1:] > ordered[:-1]).all())
