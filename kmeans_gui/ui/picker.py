"""Selects rows, from the plot or the tables, and acts on those selected."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from kmeans_gui.data.table import Rows
from kmeans_gui.data.wording import counted
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.geometry import XY
from kmeans_gui.document.hover import point_near
from kmeans_gui.document.listing import as_cells
from kmeans_gui.document.selection import Selection, inside, matching, subset_of
from kmeans_gui.document.sources import TableSource
from kmeans_gui.progress import Progress
from kmeans_gui.ui.jobs import Lane
from kmeans_gui.ui.live import LiveDocument


class Picker(QObject):
    notified = Signal(str)

    def __init__(self, live: LiveDocument) -> None:
        super().__init__(live)
        self.lane = Lane(self)
        self._live = live
        self.lane.failed.connect(self._explain)

    @property
    def is_busy(self) -> bool:
        return self.lane.is_busy

    def stop(self) -> None:
        self.lane.cancel()

    def clear(self) -> None:
        self._pick(lambda _frame, _progress: None)

    def lasso(self, outline: list[XY], adds: bool) -> None:
        def pick(frame: Frame, _progress: Progress) -> Selection | None:
            return Selection.of_points(
                frame.dataset, inside(frame.run.scene.projection.xy, outline)
            )

        self._pick(pick, adds)

    def point_at(self, at: XY, radius: float, adds: bool) -> None:
        def pick(frame: Frame, _progress: Progress) -> Selection | None:
            point = point_near(frame.run.scene.projection.xy, at, radius)
            return None if point is None else Selection.of_points(frame.dataset, np.array([point]))

        self._pick(pick, adds)

    def points(self, points: Rows) -> None:
        self._pick(lambda frame, _progress: Selection.of_points(frame.dataset, points))

    def cluster(self, cluster: int, adds: bool = False) -> None:
        """Picking the one that is selected already lets it go."""

        def pick(frame: Frame, _progress: Progress) -> Selection | None:
            if frame.run.labels is None:
                return None
            members, before = frame.run.labels == cluster, frame.plan.selection
            is_again = before and np.array_equal(before.points(frame.dataset), members)
            return None if is_again else Selection.of_points(frame.dataset, members)

        self._pick(pick, adds)

    def search(self, words: str) -> None:
        self._pick(lambda frame, progress: matching(frame.dataset, words, progress))

    def copy(self) -> None:
        frame = self._live.frame
        if frame is None or (selection := frame.plan.selection) is None:
            return

        def copied(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self.notified.emit(f"Copied {counted(selection.count, 'row')}.")

        rows = np.flatnonzero(selection.rows)
        self.lane.submit(
            lambda progress: as_cells(frame.dataset, frame.run, rows, progress), copied
        )

    def cluster_them(self) -> None:
        frame = self._live.settled_frame
        if frame is None or (selection := frame.plan.selection) is None:
            return

        def narrow(source: TableSource) -> None:
            if self._live.plan.source == frame.plan.source:
                plan = self._live.plan.with_excerpt(source)
                if frame.run.settings.k > selection.count:
                    plan = plan.overridden({"k": max(1, selection.count // 2)}, None, {})
                self._live.change("clustering the selection", plan)

        self.lane.submit(lambda _progress: subset_of(frame.dataset, selection), narrow)

    def _pick(
        self, pick: Callable[[Frame, Progress], Selection | None], adds: bool = False
    ) -> None:
        if (shown := self._live.frame) is None:
            return
        active = min(self._live.plan.active, len(shown.runs) - 1)
        frame = replace(shown, plan=replace(shown.plan, active=active))
        before = frame.plan.selection if adds else None

        def work(progress: Progress) -> Selection | None:
            picked = pick(frame, progress)
            return before.joined(picked) if before else picked

        self.lane.submit(work, lambda selection: self._live.select(selection, frame))

    def _explain(self, fault: BaseException) -> None:
        if not isinstance(fault, ValueError):
            raise fault
        self.notified.emit(str(fault))
