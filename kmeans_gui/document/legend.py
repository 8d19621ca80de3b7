"""What each cluster is called, and its colour."""

from dataclasses import dataclass, replace

from kmeans_gui.document.colours import cluster_colour


@dataclass(frozen=True)
class Key:
    number: int  # as people count, from 1
    colour: str
    name: str = ""  # the user's own, if any

    @classmethod
    def usual(cls, cluster: int) -> "Key":
        return cls(cluster + 1, cluster_colour(cluster))

    @property
    def title(self) -> str:
        return self.name or f"Cluster {self.number}"


Legend = tuple[Key, ...]


def legend_for(count: int, chosen: Legend) -> Legend:
    """A key for each of this many clusters: the user's where there is one."""
    by_number = {key.number: key for key in chosen}
    return tuple(by_number.get(index + 1) or Key.usual(index) for index in range(count))


def without(chosen: Legend, cluster: int) -> Legend:
    """Later clusters move up a number, and take their names with them."""
    kept = (key for key in chosen if key.number != cluster + 1)
    return tuple(replace(key, number=key.number - (key.number > cluster)) for key in kept)
