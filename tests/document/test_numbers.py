import pytest

from kmeans_gui.document.numbers import aligned, percent, readable, tick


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


def test_ticks_are_exact_to_their_spacing():
    assert [tick(0.1 + 0.2, 0.1), tick(2.5e6, 5e5), tick(1e-17, 0.1)] == ["0.3", "2.5M", "0"]
