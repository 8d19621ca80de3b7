"""Keeps users' text from being run as a formula by the spreadsheet that receives it."""

import re

# A sign begins a formula too, unless all that follows is a number as people write them.
FORMULA = r"^\s*(?:[=@]|[+-].*[^\d\s.,'%$€£¥eE].*|[+-][eE].*)"
NUMBER = r"^\s*[+-][\d.,]+[eE][+-]\d+\s*$"

_formula, _number = re.compile(FORMULA, re.DOTALL), re.compile(NUMBER)


def inert(cell: str) -> str:
    """With a leading apostrophe if it would be run, which spreadsheets take to mean text."""
    return f"'{cell}" if _formula.match(cell) and not _number.match(cell) else cell
