import numpy as np
import pytest

TABLE = "id,town,height,weight\n1,Aa,150,50\n2,Bb,160,NA\n3,Cc,175,70\n4,Dd,190,95\n5,Ee,155,58\n"


@pytest.fixture
def user(drive, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(TABLE)
    user = drive(path, k=2)
    user.do("data")
    return user


def test_panel_lists_kinds_gaps_and_what_was_left_out(user):
    assert [row[:3] for row in user.cells("All columns")] == [
        ["id", "number", ""],
        ["town", "text", ""],
        ["height", "number", ""],
        ["weight", "number", "1"],
    ]
    assert user.says("4 of 5 rows · 2 of 4 columns")
    assert user.says("row 2")
    user.tab("Preview")
    assert user.cells("Preview")[1] == ["2", "Bb", "160", "NA"]


def test_ticks_choose_the_columns_and_the_last_cannot_go(user):
    user.click_cell("All columns", 3)
    assert user.frame.dataset.points.ravel().tolist() == [150, 160, 175, 190, 155]
    user.click_cell("All columns", 2)
    assert "at least one column" in user.message()
    user.click_cell("All columns", 0)
    assert user.frame.dataset.columns == ("id", "height")


def test_scaling_and_filling_are_the_users_choice(user):
    assert user.says(user.frame.dataset.scale_reason)
    user.click("Fill gaps")
    assert user.frame.dataset.points[1].tolist() == [160, 64]
    user.click("Range")
    assert user.frame.dataset.points[:, 0] == pytest.approx([0, 0.25, 0.625, 1, 0.125])
    user.do("undo")
    assert user.control("Automatic").isChecked()


def test_the_header_row_can_be_overruled(drive, tmp_path):
    path = tmp_path / "years.csv"
    path.write_text("1,2\n9,4\n5,5\n")
    user = drive(path, k=2)
    user.do("data")
    user.tab("Reading")
    assert user.control("Separator").currentText() == "Automatic: comma"
    user.choose("Header row", "row 1")
    assert user.frame.dataset.columns == ("1", "2")
    assert user.frame.dataset.table.rows == 2


def test_the_other_reading_of_an_ambiguous_file_is_one_click_away(drive, tmp_path):
    path = tmp_path / "ambiguous.csv"
    path.write_text("a;b\n1,234;2,500\n3,125;4,750\n5,001;1,002\n")
    user = drive(path, k=2)
    first = user.frame.dataset.points
    assert first[0].tolist() == [1.234, 2.5]
    assert "note" in user.control("Columns").text()
    user.do("data")
    user.click(user.frame.dataset.table.alternatives[0].label)
    assert user.frame.dataset.points == pytest.approx(np.multiply(first, 1000))
