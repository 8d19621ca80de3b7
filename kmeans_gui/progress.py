"""How long work reports what it is doing, and how it is cancelled."""

from collections.abc import Callable

Progress = Callable[[str, float | None], None]
"""Told what is being done and what fraction is finished, if known. It cancels by raising."""


def silent(doing: str, fraction: float | None) -> None:
    """Report nothing and never cancel."""
