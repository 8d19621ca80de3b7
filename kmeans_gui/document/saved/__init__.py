"""Saved work: the `.kmeans` file, and the copy that is kept in case of a crash."""

from pathlib import Path

SUFFIX = ".kmeans"
MANIFEST = "kmeans-magnets.json"
FIRST_NAME_AT = 30  # where a zip archive has the name of its first member


def is_saved_file(path: str | Path) -> bool:
    """By its name, or by its first bytes if it has been renamed."""
    path = Path(path)
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        if not path.is_file():  # looking into a pipe would use up its content
            return False
        with path.open("rb") as file:
            opening = file.read(FIRST_NAME_AT + len(MANIFEST))
    except OSError:
        return False
    return opening.startswith(b"PK") and opening[FIRST_NAME_AT:] == MANIFEST.encode()
