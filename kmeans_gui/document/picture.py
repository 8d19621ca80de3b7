"""A picture repainted in its magnets' colours."""

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.table import Floats
from kmeans_gui.document.membership import Inks

Picture = NDArray[np.uint8]  # height, width, and red, green and blue
LONGEST_SIDE = 2000


def repainted(
    dataset: Dataset, labels: Inks | None, centroids: Floats | None
) -> tuple[Picture | None, tuple[tuple[int, ...], ...]]:
    """The picture, if the table is one, and each magnet's paint. It is as it was until assigned.

    With no centroids, as when they are only directions, each cluster takes its mean colour. So
    does a channel that is not clustered.
    """
    if dataset.table.image_shape is None:
        return None, ()
    height, width = dataset.table.image_shape
    stride = -(-max(height, width) // LONGEST_SIDE)

    def shrunk(values: np.ndarray) -> np.ndarray:
        return values.reshape(height, width)[::stride, ::stride]

    channels = dataset.table.numbers
    if labels is None:
        return np.dstack([shrunk(values).astype(np.uint8) for values in channels.values()]), ()
    owners, paints = shrunk(labels), []
    for name, values in channels.items():
        if centroids is not None and name in dataset.columns:
            paints.append(dataset.to_file_units(centroids)[:, dataset.columns.index(name)])
        else:
            count = 0 if centroids is None else len(centroids)
            sums = np.bincount(owners.ravel(), shrunk(values).ravel(), count)
            paints.append(sums / np.bincount(owners.ravel(), minlength=count).clip(1))
    colours = np.rint(np.column_stack(paints)).clip(0, 255).astype(np.uint8)
    return colours.take(owners, axis=0), tuple(map(tuple, colours.tolist()))
