"""Everything that bears on whether to believe the clusters, with the quickest parts first."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from kmeans_gui.analysis.classes import Agreement, agreement, class_columns
from kmeans_gui.analysis.clustering import Clustering
from kmeans_gui.analysis.runner import reporting
from kmeans_gui.analysis.sampling import as_clustered
from kmeans_gui.analysis.scores import Compactness, compactness
from kmeans_gui.analysis.silhouette import Silhouette, silhouette
from kmeans_gui.analysis.stability import Stability, stability
from kmeans_gui.progress import Progress


@dataclass(frozen=True, eq=False)
class Trust:
    silhouette: Silhouette | None  # None with fewer than two clusters
    compactness: Compactness
    class_columns: tuple[str, ...]
    agreement: Agreement | None = None
    stability: Stability | None = None  # None until it is measured, and with only one cluster


def trust(
    clustering: Clustering, classes: str | None, progress: Progress, known: Trust | None = None
) -> Iterator[Trust]:
    """Ever fuller results. `classes` names a column; what is `known` is not measured again."""
    dataset, metric = clustering.dataset, clustering.settings.objective.metric
    points, labels = dataset.points, clustering.labels
    result = known or Trust(
        silhouette(points, labels, clustering.k, metric, progress),
        compactness(
            as_clustered(points, metric), labels, reporting(progress, "Scoring the clusters")
        ),
        class_columns(dataset, progress),
    )
    if result.class_columns:
        name = classes if classes in result.class_columns else result.class_columns[0]
        if result.agreement is None or result.agreement.column != name:
            result = replace(result, agreement=agreement(clustering, name, progress))
    yield result
    if result.stability is None and clustering.k > 1:
        yield replace(result, stability=stability(clustering, progress))
