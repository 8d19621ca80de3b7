"""All that a figure can be drawn from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from kmeans_gui.document.legend import Legend, legend_for

if TYPE_CHECKING:
    from kmeans_gui.data.projection import Bounds
    from kmeans_gui.document.frame import Frame
    from kmeans_gui.document.staging import Stager

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Subject:
    frame: Frame | None = None
    bounds: tuple[Bounds | None, ...] = ()
    """What each run is zoomed to; None for the whole data."""
    results: Mapping[str, object] = field(default_factory=dict)
    """The analyses that have been computed, by name."""
    stager: Stager | None = None
    """Gives an animation the run's other frames. Without one, the run is computed afresh."""
    ending: Frame | None = None
    """In an animation, the last frame. It sets the layout and scales, so that they stay still."""

    @property
    def shown(self) -> Frame:
        assert self.frame
        return self.frame

    @property
    def last(self) -> Frame:
        return self.ending or self.shown

    def result(self, name: str, kind: type[T]) -> T:
        found = self.results[name]
        assert isinstance(found, kind)
        return found

    def legend(self, k: int) -> Legend:
        run = self.shown.run
        return run.scene.legend if len(run.scene.legend) == k else legend_for(k, run.recipe.keys)

    def zoom(self, run: int) -> Bounds | None:
        return self.bounds[run] if run < len(self.bounds) else None
