"""Counts and lists as notes and messages put them."""

from collections.abc import Sequence

LONGEST_QUOTE = 60
EXAMPLES = 3


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(text: str) -> str:
    """The user's text on one line, cut short if it would swamp the sentence."""
    line = " ".join(text[: 4 * LONGEST_QUOTE].split())
    line = "".join(letter if letter.isprintable() else "?" for letter in line)
    return f'"{line}"' if len(line) <= LONGEST_QUOTE else f'"{line[: LONGEST_QUOTE - 3]}..."'


def listed(items: Sequence[str], total: int | None = None, most: int = 8) -> str:
    """The first few of `total` items, as "a, b and 3 more"."""
    shown = list(items[:most])
    rest = (len(items) if total is None else total) - len(shown)
    if rest:
        shown.append(f"{rest:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def listed_names(names: Sequence[str], most: int = 8) -> str:
    return listed([quoted(name) for name in names[:most]], len(names), most)


def span(noun: str, first: int, last: int) -> str:
    return f"{noun} {first:,}" if first == last else f"{noun}s {first:,} to {last:,}"
