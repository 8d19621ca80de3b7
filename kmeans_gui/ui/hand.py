"""The tool in the user's hand, and the edits that it makes to the document."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from kmeans_gui.data.wording import counted
from kmeans_gui.document import editing
from kmeans_gui.document.document import History
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.geometry import XY
from kmeans_gui.document.plan import Plan
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.picker import Picker

HINTS = {
    "lasso": "Draw round points, or click one, to select them · Shift adds · Esc lets go",
    "fixed": "Magnets cannot be dragged here: a place in this view is not a place in the data",
    "separating": "Magnets cannot be dragged here: this plane would turn to follow them",
    "paint": "Drag to paint points · or move the brush with Alt and the arrows, and press A",
    "erase": "Drag to erase points · or move the eraser with Alt and the arrows, and press A",
    "placing": "Click or press A to place a magnet · drag it, or use Alt and the arrows",
    "waiting": "Space takes a step · scroll to zoom · magnets can be dragged once all are placed",
    "plane": "Drag a magnet to move it · double-click to add one · hover a point · scroll to zoom",
    "pca": "Dragging moves a magnet within this plane; in the hidden directions it stays as it is",
    "cosine": "Only direction from the origin counts, so a dragged magnet turns round it",
}


class Hand(QObject):
    changed = Signal()
    took_hold = Signal()
    refused = Signal(str)

    def __init__(self, live: LiveDocument, picker: Picker) -> None:
        super().__init__(live)
        self.picker = picker
        self.tool = "move"
        self._live = live
        self._adding: tuple[Plan, History] | None = None
        live.framed.connect(self._drop_useless_brush)
        live.framed.connect(self._refuse_one_too_many)

    @property
    def frame(self) -> Frame | None:
        return self._live.frame

    @property
    def places_on_click(self) -> bool:
        return self.frame is not None and self.frame.run.is_placing_by_hand and self.tool == "move"

    @property
    def hint(self) -> str:
        if self.frame and (selection := self.frame.plan.selection) and not self.holds_brush:
            uses = "Ctrl+F lists them · the Edit menu copies or clusters them · Esc lets go"
            return f"{counted(selection.count, 'row')} selected · {uses}"
        if self.tool != "move" or self.frame is None:
            return HINTS.get(self.tool, "")
        run = self.frame.run
        if self.frame.matrix:
            return "Click a cell to open it"
        if not run.has_room_for_edits:
            return HINTS["separating" if run.scene.projection.is_linear else "fixed"]
        if run.is_placing_by_hand or not run.is_editable:
            return HINTS["placing" if run.is_editable else "waiting"]
        if not run.scene.projection.is_faithful:
            return HINTS["pca"]
        return HINTS["cosine" if run.scene.metric.on_sphere else "plane"]

    @property
    def holds_brush(self) -> bool:
        return self.tool in ("paint", "erase")

    def holds(self, tool: str) -> bool:
        return self.tool == tool

    def take(self, tool: str) -> None:
        self.tool = tool
        self.changed.emit()

    def select_run(self, run: int) -> None:
        if run != self._live.plan.active and run < len(self._live.plan.recipes):
            self._live.select_run(run)

    def add(self, at: XY) -> None:
        if frame := self._editable():
            plan, cursor = editing.with_edit(frame, self._live.plan, "add", at=at)
            self._adding = plan, self._live.history
            self._live.change("adding a magnet", plan, cursor)

    def remove(self, magnet: int) -> None:
        if not (frame := self._editable()):
            return
        if frame.run.k == 1 and not frame.run.is_placing_by_hand:
            self.refused.emit("A run needs at least one magnet.")
        else:
            edited = editing.with_edit(frame, self._live.plan, "remove", magnet)
            self._live.change("removing a magnet", *edited)

    def begin_drag(self, magnet: int) -> Callable[[XY], None]:
        """Each place of one drag replaces the last, as an edit of the frame that it began on."""
        frame: Frame | None = None
        plan = self._live.plan

        def drag(to: XY) -> None:
            nonlocal frame, plan
            if frame is None:
                frame, plan = self._editable(), self._live.plan
            # The step on screen may have changed since the press, to one with fewer magnets.
            if frame and plan.source == self._live.plan.source and magnet < frame.run.k:
                edited = editing.with_edit(frame, plan, "drag", magnet, to)
                self._live.change("moving a magnet", *edited, gesture=drag)

        return drag

    def begin_stroke(self) -> Callable[[list[XY], float], None]:
        frame = self._live.settled_frame
        drawing = editing.drawing_of(frame) if frame and editing.can_paint(frame) else None
        apply = editing.painted if self.tool == "paint" else editing.erased
        name = "painting" if self.tool == "paint" else "erasing"
        self.took_hold.emit()

        def dab(places: list[XY], radius: float) -> None:
            nonlocal drawing
            before = drawing
            for place in places:
                drawing = drawing and apply(drawing, place, radius)
            if drawing and drawing is not before:
                self._live.change(name, editing.with_drawing(self._live.plan, drawing), gesture=dab)

        return dab

    def _editable(self) -> Frame | None:
        """The frame on screen, seen from the active run, if that run can take an edit."""
        frame, plan = self.frame, self._live.plan
        if frame is None or not editing.is_same_stage(frame.plan, plan):
            return None
        frame = replace(frame, plan=replace(frame.plan, active=plan.active))
        if not frame.run.is_editable or not len(frame.dataset.points):
            is_early = frame.run.has_room_for_edits
            self.refused.emit("Place all the magnets first." if is_early else self.hint)
            return None
        self.took_hold.emit()
        return frame

    def _refuse_one_too_many(self, frame: Frame) -> None:
        if self._adding and frame.plan is self._adding[0]:
            (_, before), self._adding = self._adding, None
            if frame.run.problem and frame.plan == self._live.plan:
                self._live.restore(before)
                self.refused.emit(f"No magnet was added: {frame.run.problem.partition('. ')[0]}.")

    def _drop_useless_brush(self, frame: Frame) -> None:
        if self.holds_brush and not self._live.is_computing and not editing.can_paint(frame):
            self.take("move")
