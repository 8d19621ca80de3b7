import pytest

from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.read import read_table


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes under a name that gives nothing away."""

    def save(content):
        path = tmp_path / "table.dat"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(saved):
    return lambda content, **options: read_table(saved(content), ReadOptions(**options))


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a small file cross many block boundaries, as a large one does."""
    monkeypatch.setattr("kmeans_gui.data.text.body.BLOCK_BYTES", 2000)
    monkeypatch.setattr("kmeans_gui.data.text.body.BLOCK_BYTES_PER_COLUMN", 1)
