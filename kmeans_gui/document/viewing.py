"""The ways of looking at the data. None of them changes the clustering."""

from dataclasses import dataclass

import numpy as np

from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.table import Column

VIEWS = {
    "auto": "As clustered",
    "pca": "Principal components",
    "separating": "Best separation",
    "columns": "Two columns",
    "matrix": "Scatter matrix",
    "tsne": "t-SNE",
}
MOST_COMPONENTS = 10
FEWEST_TSNE_POINTS = 10


@dataclass(frozen=True)
class Viewpoint:
    kind: str = "auto"
    components: tuple[int, int] = (0, 1)
    columns: tuple[str, ...] = ()  # across and up
    page: int = 0  # of the scatter matrix

    def within(self, dataset: Dataset) -> "Viewpoint":
        """This view, with whatever the dataset lacks replaced by its first choice."""
        offered = views_of(dataset)
        numeric = [column.name for column in numeric_columns(dataset)]
        has_columns = len(self.columns) == 2 and set(self.columns) <= set(numeric)
        has_components = max(self.components) < component_count(dataset)
        return Viewpoint(
            self.kind if self.kind in offered else offered[0],
            self.components if has_components else (0, 1),
            self.columns if has_columns else tuple(dict.fromkeys([*dataset.columns, *numeric]))[:2],
            self.page,
        )


def views_of(dataset: Dataset) -> list[str]:
    """Those that make sense for the dataset, the usual one first."""
    count, width = dataset.points.shape
    numeric = len(numeric_columns(dataset))
    fits = {
        "auto": width <= 2,
        "pca": width > 2,
        "separating": width > 2,
        "columns": numeric > 2 and count > 0,
        "matrix": width > 2,
        "tsne": width > 2 and count >= FEWEST_TSNE_POINTS,
    }
    return [kind for kind in VIEWS if fits[kind]]


def numeric_columns(dataset: Dataset) -> list[Column]:
    return [column for column in dataset.table.columns if column.values is not None]


def component_count(dataset: Dataset) -> int:
    return int(np.clip(min(dataset.points.shape), 2, MOST_COMPONENTS))
