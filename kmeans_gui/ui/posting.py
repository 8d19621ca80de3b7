"""The one way from another thread to the UI thread.

Emitting a part's own signal from a worker crashes if the part is being deleted just then, as a
plot is when a comparison closes. So everything goes through one object that never is.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid


class _Courier(QObject):
    sent = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.sent.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, owner: list[QObject], call: Callable[[], object]) -> None:
        if isValid(owner[0]):
            call()


_courier = _Courier()


def post(owner: QObject, call: Callable[..., object], *arguments: object) -> None:
    """Make the call soon on the UI thread, unless its owner has gone by then."""
    _courier.sent.emit([owner], partial(call, *arguments))  # in a list, so Qt never looks at it
