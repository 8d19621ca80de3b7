"""Datasets and clusterings made without a window."""

import numpy as np

from engine.magnets import Magnets
from engine.settings import Settings
from kmeans_gui.analysis.clustering import Clustering
from kmeans_gui.data.dataset import Preparation, prepare
from kmeans_gui.data.table import Table


def dataset_of(points):
    points = np.asarray(points, float).reshape(len(points), -1)
    return prepare(Table.of_numbers("points", points), Preparation(scale="none"))


def clustering_of(dataset, labels):
    """With each magnet at its points' mean."""
    labels = np.asarray(labels)
    means = [dataset.points[labels == each].mean(axis=0) for each in range(labels.max() + 1)]
    return Clustering(dataset, Settings(k=len(means)), Magnets.of(np.array(means)), labels)
