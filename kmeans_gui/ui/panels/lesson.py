"""The words of the lesson's current page."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from kmeans_gui.ui.guide import Guide
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.widgets import Line, button, column, label, row

TALLEST = 0.35  # of the window


class LessonPanel(QFrame):
    def __init__(self, guide: Guide, preferences: Preferences) -> None:
        super().__init__()
        self.setProperty("role", "lesson")
        self._guide = guide
        self._title, self._say = Line("eyebrow"), label(role="say", wraps=True)
        self._say.setAlignment(Qt.AlignmentFlag.AlignTop)
        top = row(self._title, button("Leave the lesson", guide.leave, "link"))
        top.setStretch(0, 1)
        self.setLayout(column(top, self._say, gap=3, margins=(16, 8, 12, 8)))
        self.hide()
        guide.changed.connect(self._show)
        preferences.changed.connect(self._reserve)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._reserve()

    def _show(self) -> None:
        lesson, page = self._guide.lesson, self._guide.page
        self.setVisible(lesson is not None)
        if lesson and page:
            place = f"{self._guide.number + 1} of {len(lesson.pages)}"
            ending = " · the last page" * self._guide.is_on_last_page
            self._title.setText(f"{lesson.title} · {place}{ending}")
            self._say.setText(page.say)
            self._reserve()

    def _reserve(self) -> None:
        """Room for the longest page, so that the plot does not jump as they turn."""
        if lesson := self._guide.lesson:
            self._say.ensurePolished()
            measure = self._say.fontMetrics().boundingRect
            width, wrap = self.width() - 34, Qt.TextFlag.TextWordWrap
            tallest = max(measure(0, 0, width, 0, wrap, page.say).height() for page in lesson.pages)
            self._say.setFixedHeight(min(tallest + 2, round(TALLEST * self.window().height())))
