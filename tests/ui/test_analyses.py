import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from sklearn.metrics import adjusted_rand_score, silhouette_score

from kmeans_gui.ui.analysis.portraits import PAGE
from tests import oracle
from tests.driver import LEFT

MARKUP = "a<b & $c$"
POINTS = (np.array([[0, 0], [9, 1], [3, 9]] * 8) + oracle.blobs(24, 2, groups=1)) * [1, 1_000]
PLOT, WORDS = "Cost and silhouette by k", "Each cluster in words"
HEAT = "Mean of each column in each cluster"


@pytest.fixture
def user(drive):
    table = pd.DataFrame(POINTS, columns=[MARKUP, "年收入"])
    table.insert(0, "name", [f"<i>{index}</i>" for index in range(24)])
    table["kind"], table["side"] = list("pqr") * 8, list("lr") * 12
    return drive(table, k=3, scale="standard")


def click_k(user, k):
    plot = user.control(PLOT)
    QTest.mouseClick(plot, LEFT, pos=QPoint(round(plot.across(k)), plot.height() // 2))
    user.settle()


def click_words(user, words):
    page = user.control(WORDS)
    cursor = QTextCursor(page.document())
    cursor.setPosition(page.document().find(words).selectionStart() + 1)
    page.setTextCursor(cursor)
    page.ensureCursorVisible()
    QTest.mouseClick(page.viewport(), LEFT, pos=page.cursorRect(cursor).center())
    user.settle()


def test_the_suggestion_can_be_used_and_any_clicked_k_adopts_its_very_run(user):
    user.click("Suggest")
    assert user.says("Suggested k: 3")
    user.click("Use the suggested k")
    assert (len(user.current.centroids), user.current.stop) == (3, "converged")
    result = user.window.side.results["choose_k"]
    click_k(user, 7)
    assert user.current.cost == pytest.approx(result.scores[7 - 2].cost)
    assert user.says("Showing k = 7")
    plot = user.control(PLOT)
    plot.setFocus()
    user.key(Qt.Key.Key_Left, Qt.KeyboardModifier.ControlModifier)
    user.key(Qt.Key.Key_Return)
    assert len(user.current.centroids) == 6
    user.click("Manhattan")
    assert user.says("How many clusters?")


def test_a_sweep_fills_in_and_can_be_cancelled_and_resumed(drive, qtbot):
    user = drive(POINTS, backend="python")
    user.action("choose_k").trigger()

    def scores():
        return getattr(user.window.side.results.get("choose_k"), "scores", ())

    qtbot.waitUntil(lambda: bool(scores()), timeout=60_000)
    user.click("Cancel")
    assert user.says("Cancelled")
    assert 0 < len(scores()) < 11
    user.click("Go on")
    assert [score.k for score in scores()] == list(range(2, 13))


def test_the_silhouette_is_in_the_runs_scaling_and_the_same_wherever_it_is_shown(user):
    user.click("Suggest")
    click_k(user, 4)
    expected = silhouette_score((POINTS - POINTS.mean(0)) / POINTS.std(0), user.scene.labels)
    assert f"Silhouette {expected:.2f}" in user.control(PLOT).accessibleDescription()
    user.tab("Trust")
    assert user.control("Silhouette score").text() == f"{expected:.2f}"


def test_trust_shows_stability_and_the_match_with_any_column_of_classes(user):
    user.do("finish", "explore")
    user.tab("Trust")
    assert user.control("Stability score").text() == "100%"
    assert user.control("Known classes score").text() == "1.00"
    user.choose("Column of classes", "side")
    assert user.cells("Cross-table") == [["4", "4", "4", "12"]] * 2
    expected = adjusted_rand_score(list("lr") * 12, user.scene.labels)
    assert user.control("Known classes score").text() == f"{expected:.2f}".replace("-", "−")


def test_profiles_wait_for_clusters_and_then_show_the_files_own_units(user):
    user.do("explore")
    assert user.says("once the points are assigned")
    user.click("Finish the run")
    user.click("By column")
    rows = [
        [float(cell.replace(",", "").replace("−", "-")) for cell in row] for row in user.cells(HEAT)
    ]
    expected = np.vstack([user.current.centroids, POINTS.mean(axis=0)]).T
    assert sorted(rows, key=max) == pytest.approx(expected, rel=0.01, abs=0.05)
    for row in (0, 1):
        user.click_cell(HEAT, row)
        assert user.control(HEAT).model().names[row] in user.labelled("title")


def test_a_portrait_selects_its_rows_and_can_be_renamed_with_text_that_stays_text(user):
    user.do("finish", "explore")
    assert MARKUP in user.control(WORDS).toPlainText()
    click_words(user, "Cluster 2")
    assert np.array_equal(user.frame.plan.selection.rows, user.scene.labels == 1)
    typical = user.window.side.results["profiles"].portraits[0].typical[0].point
    click_words(user, f"<i>{typical}</i>")
    assert np.flatnonzero(user.frame.plan.selection.rows).tolist() == [typical]
    click_words(user, "Rename")
    user.type("Name of Cluster 1", "<b>Rich</b>")
    assert "<b>Rich</b>" in user.control(WORDS).toPlainText()
    user.tab("Trust")
    assert "<b>Rich</b>: " in user.control("Silhouette of each cluster").accessibleDescription()


def test_many_clusters_are_described_a_page_at_a_time(drive):
    user = drive(np.arange(PAGE + 2.0)[:, None], k=PAGE + 2)
    user.do("finish", "explore")
    click_words(user, f"Clusters {PAGE + 1} to")
    text = user.control(WORDS).toPlainText()
    assert (text.count("Rename"), f"Cluster {PAGE + 2}" in text) == (2, True)


def test_one_cluster_has_nothing_to_trust(drive):
    user = drive(POINTS, k=1)
    user.do("finish", "explore")
    user.tab("Trust")
    assert user.says("two clusters or more")
    assert user.says("cannot come apart")


def test_a_blank_sheet_has_no_k_to_suggest(drive):
    user = drive()
    user.do("blank", "explore")
    user.tab("Choose k")
    user.click("Suggest k")
    assert user.says("no points yet")
