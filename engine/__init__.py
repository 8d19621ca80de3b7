"""K-means from scratch. Imports and runs on the standard library alone."""

from engine.kmeans import KMeans
from engine.step import Step

__all__ = ["KMeans", "Step"]
