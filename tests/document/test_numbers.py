import pytest

from kmeans_gui.document.numbers import aligned, percent, readable
from kmeans_gui.document.ticks import round_ticks


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (1234567.8, "1,234,568"), (-0.012345, "−0.0123"), (3.9994e-6, "4.00e−6")],
)
def test_a_number_keeps_three_digits_or_all_its_whole_part(value, text):
    assert readable(value) == text


def test_a_column_has_enough_decimals_to_tell_its_values_apart():
    assert aligned([1.7e9 + 0.5, 1.7e9 + 4.5]) == ["1,700,000,000.50", "1,700,000,004.50"]


def test_a_share_is_never_rounded_to_all_or_nothing():
    assert (percent(0.99999), percent(1e-9)) == ("99.9%", "less than 0.01%")


@pytest.mark.parametrize(
    ("top", "texts"),
    [(0.31, ["0", "0.1", "0.2", "0.3"]), (1.6e6, ["0", "0.5M", "1.0M", "1.5M"])],
)
def test_ticks_are_exact_and_share_one_unit(top, texts):
    assert [text for _, text in round_ticks(0, top, 4)] == texts
